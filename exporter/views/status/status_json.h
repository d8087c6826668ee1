#pragma once

#include "exporter/views/status/json_values.h"
#include "exporter/views/status/target_history.h"
#include "model/snapshot.h"

// The parts of /api/v1/status. Their fields are a public contract, described in docs/status-page.md.
namespace jvmpulse {

StatusJson finding_json(const Finding& finding);
StatusJson machine_json(const Collected& machine);

// What the list of targets needs: identity, findings and the main figures.
StatusJson target_summary_json(const TargetSnapshot& target);
// The summary, with the kinds of pause, the pools, the threads and the collectors' states.
StatusJson target_json(const TargetSnapshot& target);

// As a target in full, with how it ended.
StatusJson ended_target_json(const EndedTarget& ended);
StatusJson exit_json(const TargetExit& exit);

// Columns of equal length. `clock_offset` is added to each time.
StatusJson history_json(const std::deque<GaugeStep>& gauges, const PauseHistory& pauses, double clock_offset);

}  // namespace jvmpulse
