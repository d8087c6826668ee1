#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "exporter/views/status/json_values.h"

// What `jvmpulse incidents` prints, from its own JSON or a server's. Times are local. Without `columns` no
// line is broken. They throw what nlohmann::json does for a wrong shape.
namespace jvmpulse {

// The story of each JVM, with the latest at the end. `origin` says whose record it is.
std::string incidents_text(const StatusJson& list, const std::string& origin,
                           std::optional<std::size_t> columns);

// One incident, with the stacks, profiles and holders that were kept of it.
std::string incident_text(const StatusJson& incident, std::optional<std::size_t> columns);

}  // namespace jvmpulse
