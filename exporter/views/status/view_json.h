#pragma once

#include <string_view>
#include <vector>

#include "exporter/views/status/json_values.h"
#include "exporter/views/wording/shown_target.h"

// The `view` fields of /api/v1/status: what the page shows, in its words. They may change with the page.
namespace jvmpulse {

// "threads", "profile" or "memory", by the name of a finding or the reason of an exit: what explains it best.
StatusJson views_behind_json();
// `search` says which processes are looked for.
StatusJson fleet_view_json(const Snapshot& snapshot, const std::vector<ShownTarget>& targets,
                           std::string_view search);
StatusJson target_view_json(const Snapshot& snapshot, const ShownTarget& target);

}  // namespace jvmpulse
