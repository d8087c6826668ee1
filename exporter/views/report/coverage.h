#pragma once

#include <cstddef>
#include <vector>

#include "exporter/record/recorded_history.h"

// When a JVM ran, and of which times the record has samples. Times are seconds since the Unix epoch.
namespace jvmpulse {

struct TimeStretch {
  bool operator==(const TimeStretch&) const = default;

  double from = 0;
  double to = 0;
};

// Oldest first, and no more than `most`: those that lie closest together are joined.
std::vector<TimeStretch> joined_stretches(std::vector<TimeStretch> stretches, std::size_t most);

// The parts of `life` that lack the samples of several steps in a row.
std::vector<TimeStretch> unsampled_parts(TimeStretch life, const RecordedHistory& history);

}  // namespace jvmpulse
