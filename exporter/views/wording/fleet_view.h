#pragma once

#include <string>
#include <vector>

#include "exporter/views/wording/shown_target.h"
#include "exporter/views/wording/table.h"

namespace jvmpulse {

struct Config;

// A row for each target, in their order.
Table fleet_table(const std::vector<ShownTarget>& targets);

// Which processes are watched, for when there are none. Flags stand in backquotes.
std::string search_sentence(const Config& config);

// jvmpulse's version, and how busy the machine is.
std::string machine_line(const Snapshot& snapshot);

}  // namespace jvmpulse
