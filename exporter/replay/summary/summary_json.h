#pragma once

#include <string>

#include "exporter/replay/crash_files.h"
#include "exporter/replay/summary/run_summary.h"
#include "exporter/views/status/json_values.h"

namespace jvmpulse {

// One entry of `logs` in `replay --format=json`. Its fields are a public contract, described in
// docs/replay.md.
StatusJson summary_json(const RunSummary& run);
// One entry of `endings`.
StatusJson crash_file_json(const std::string& name, const CrashFileSummary& remains);

}  // namespace jvmpulse
