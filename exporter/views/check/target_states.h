#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/snapshot.h"

// What `check` and `top` ask of a snapshot.
namespace jvmpulse {

// Who took it: a command that has run for seconds, or a server that may have run for weeks.
enum class Watcher : std::uint8_t { kCommand, kServer };

// A --gc-log that matches nothing is listed, but is no target yet.
bool is_present(const TargetSnapshot& target);
bool has_check_to_wait_for(const TargetSnapshot& target);
bool any_target(const Snapshot& snapshot, bool (*test)(const TargetSnapshot&));
bool is_discovery_blocked(const Snapshot& snapshot);

// Whether its end is news: it came while the command ran, or within the last hour of a server.
bool has_just_ended(const EndedTarget& ended, const Snapshot& snapshot, Watcher watcher);

// What --fail-on goes by, for the targets of these names, or for all. The last findings of one that has just
// ended count, unless a server has since seen it start again, or saw it shut down in order.
std::optional<Severity> worst_severity(const Snapshot& snapshot, Watcher watcher,
                                       const std::optional<std::vector<std::string>>& names = std::nullopt);

}  // namespace jvmpulse
