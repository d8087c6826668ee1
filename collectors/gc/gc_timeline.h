#pragma once

#include <cstdint>
#include <optional>

#include "model/pause_stream.h"
#include "predictors/pause_ratios.h"

namespace jvmpulse {

// Relates each pause of a log to the earlier ones.
class GcTimeline {
 public:
  GcStep step(const GcPause& pause);
  const PauseRatios& ratios() const { return ratios_; }

 private:
  enum class Clock : std::uint8_t { kNone, kUptime, kWall };

  std::optional<std::int64_t> allocated_before(const GcPause& pause);

  bool started_ = false;
  Clock clock_ = Clock::kNone;
  std::optional<double> last_end_;
  std::optional<std::int64_t> last_heap_after_;
  PauseRatios ratios_;
};

}  // namespace jvmpulse
