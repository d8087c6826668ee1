#pragma once

#include <functional>
#include <memory>

#include "exporter/config/config.h"
#include "model/snapshot.h"

namespace jvmpulse {

inline constexpr Nanos kLongestBriefInterval = std::chrono::seconds(1);

// Finds the targets, reads their backlogs and samples for `duration`; returns the last snapshot. `announce`
// is called before the wait, of which there is none without a target.
std::shared_ptr<const Snapshot> sample_briefly(Config config, Nanos duration,
                                               const std::function<void()>& announce = {});

// A --gc-log that matches nothing is listed, but is no target yet.
bool is_present(const TargetSnapshot& target);
bool any_target(const Snapshot& snapshot, bool (*test)(const TargetSnapshot&));
bool is_discovery_blocked(const Snapshot& snapshot);

}  // namespace jvmpulse
