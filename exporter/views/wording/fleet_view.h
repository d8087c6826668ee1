#pragma once

#include <string>
#include <vector>

#include "exporter/views/wording/shown_target.h"
#include "exporter/views/wording/table.h"

namespace jvmpulse {

// A row for each target, in their order.
Table fleet_table(const std::vector<ShownTarget>& targets);

// jvmpulse's version, and how busy the machine is.
std::string machine_line(const Snapshot& snapshot);

}  // namespace jvmpulse
