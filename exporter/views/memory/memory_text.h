#pragma once

#include <string>

#include "exporter/views/status/json_values.h"

namespace jvmpulse {

// What `jvmpulse memory` prints, from memory_json()'s result: ours, a server's or the record's. Throws
// nlohmann::json::exception if it has another shape.
std::string memory_text(const StatusJson& memory);

}  // namespace jvmpulse
