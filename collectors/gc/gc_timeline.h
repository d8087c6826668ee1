#pragma once

#include <cstdint>
#include <optional>

#include "collectors/sources/gclog/gc_pause.h"
#include "predictors/pause_ratios.h"

namespace jvmpulse {

// Where a pause stands among those before it. Times are seconds on the log's best clock.
struct GcStep {
  std::optional<double> end;
  // Nothing earlier compares with this pause: it is the first one, or the JVM or its clock changed.
  bool starts_anew = false;
  std::optional<double> jvm_start;              // If it starts anew, and no pause of this JVM came before.
  std::optional<std::int64_t> allocated_bytes;  // Since the previous pause that showed the heap.
};

// Whether a pause may show the heap as a collection left it. ZGC's and Shenandoah's next pause does.
constexpr bool ends_collection(PauseKind kind) {
  return kind <= PauseKind::kFull || kind == PauseKind::kInitialMark || kind == PauseKind::kDegenerated ||
         kind == PauseKind::kConcurrent;
}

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
