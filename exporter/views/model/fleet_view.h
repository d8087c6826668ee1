#pragma once

#include <string>
#include <vector>

#include "exporter/views/model/shown_target.h"
#include "exporter/views/model/table.h"

namespace jvmpulse {

// A row for each target, in their order.
Table fleet_table(const std::vector<ShownTarget>& targets);

// jvmpulse's version, and how busy the machine is.
std::string machine_line(const Snapshot& snapshot);

}  // namespace jvmpulse
