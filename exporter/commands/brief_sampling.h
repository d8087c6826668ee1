#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "exporter/config/config.h"
#include "model/snapshot.h"

namespace jvmpulse {

// What `check` and `top --once` share.
struct BriefOptions {
  // Without one it samples for a few seconds, and then until no check is too early.
  std::optional<Nanos> duration;
  std::optional<Severity> fail_on;
};

// Finds the targets, reads their backlogs and samples; returns the last snapshot. `announce` is called before
// the wait, of which there is none without a target.
std::shared_ptr<const Snapshot> sample_briefly(Config config, const BriefOptions& options,
                                               const std::function<void()>& announce = {});

// A --gc-log that matches nothing is listed, but is no target yet.
bool is_present(const TargetSnapshot& target);
bool has_check_to_wait_for(const TargetSnapshot& target);
bool any_target(const Snapshot& snapshot, bool (*test)(const TargetSnapshot&));
bool is_discovery_blocked(const Snapshot& snapshot);
// Whether --fail-on applies to the target of this name, or to any.
bool fails(const Snapshot& snapshot, const BriefOptions& options, std::string_view name = "");

}  // namespace jvmpulse
