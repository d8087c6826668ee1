#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exporter/replay/summary/run_summary.h"

// What happened in a log, and when, in sentences.
namespace jvmpulse {

// A finding whose evidence says when it held.
struct DatedFinding {
  Finding finding;
  std::vector<LogStretch> times;  // empty if the log has none
  std::optional<LogStretch> worst;
  std::vector<LogMoment> named;  // those that the evidence names
};

// All that held at some time, the most urgent first.
std::vector<DatedFinding> dated_findings(const RunSummary& run);

// What must be read before the figures: that the log has no times, that a pause reaches past the window, and
// a rise of the heap that no finding tells of.
std::vector<std::string> leading_notes(const RunSummary& run);

// Those that these, and the other notes, may name.
std::vector<LogMoment> moments_in_notes(const RunSummary& run);

// In bytes a second, of what collections leave in the heap; empty unless it grew steadily.
std::optional<double> heap_growth_rate(const RunSummary& run);

}  // namespace jvmpulse
