#pragma once

#include <vector>

#include "exporter/views/status/json_values.h"
#include "exporter/views/wording/shown_target.h"

// The `view` fields of /api/v1/status: what the page shows, in its words. They may change with the page.
namespace jvmpulse {

StatusJson fleet_view_json(const Snapshot& snapshot, const std::vector<ShownTarget>& targets);
StatusJson target_view_json(const Snapshot& snapshot, const ShownTarget& target);

}  // namespace jvmpulse
