#pragma once

#include "collectors/plugin.h"

namespace jvmpulse {

// It belongs to the machine, because it outlives its target.
inline constexpr Metric kTargetExits{
    .name = "jvmpulse_target_exits_total",
    .type = MetricType::kCounter,
    .help =
        "Processes that ended under this name, by the reason that there is evidence for. It stays for an "
        "hour after the last one.",
    .labels = {"target", "reason"},
    .scope = Scope::kMachine,
    .lean = true};

inline constexpr Metric kTargetLastExit{
    .name = "jvmpulse_target_last_exit_timestamp_seconds",
    .help = "When a process under this name last ended for that reason. Absent an hour later.",
    .labels = {"target", "reason"},
    .scope = Scope::kMachine,
    .lean = true};

inline constexpr std::string_view kExitsCollectorName = "exits";

Plugin exits_plugin();
// Gives a target's uptime, and the exits before it.
Plugin life_step();

}  // namespace jvmpulse
