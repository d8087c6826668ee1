#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "model/pause_stream.h"
#include "predictors/pause_ratios.h"

namespace jvmpulse {

// Relates each pause of a log to the earlier ones.
class GcTimeline {
 public:
  GcStep step(const GcPause& pause, GcKind collector);
  const PauseRatios& ratios() const { return ratios_; }

  // The same ratios after `idle` seconds without a pause. They fall once the next pause is overdue.
  std::optional<double> short_ratio(double idle) const { return diluted(ratios_.short_ratio(), 1, idle); }
  std::optional<double> long_ratio(double idle) const {
    return diluted(ratios_.long_ratio(), PauseRatios::kLongWindow, idle);
  }

 private:
  enum class Clock : std::uint8_t { kNone, kUptime, kWall };

  std::optional<std::int64_t> allocated_before(const GcPause& pause, GcKind collector);

  std::optional<double> diluted(std::optional<double> ratio, std::size_t pauses, double idle) const;

  bool started_ = false;
  Clock clock_ = Clock::kNone;
  std::optional<double> last_end_;
  std::optional<std::int64_t> last_heap_after_;
  PauseRatios ratios_;
  std::deque<double> ends_;  // that bound the ratios' intervals
};

}  // namespace jvmpulse
