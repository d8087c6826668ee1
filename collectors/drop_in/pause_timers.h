#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "collectors/moving_window.h"
#include "model/pause_stream.h"
#include "model/report.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"

namespace jvmpulse {

// The pauses since jvmpulse started, sorted as the JVM's notifications sort them for Micrometer.
class PauseTimers {
 public:
  static constexpr std::string_view kNoCause = "No GC";

  struct Tags {
    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the comparison with 0 for a pointer's
    auto operator<=>(const Tags&) const = default;
    // Micrometer times these apart from the pauses.
    bool is_concurrent_phase() const { return cause == kNoCause; }

    std::string action;
    std::string cause;
    std::string collector;
  };
  struct Timer {
    double longest() const { return std::max(longest_now, longest_before); }

    Histogram summary{std::span<const double>{}};
    double longest_now = 0;  // of this minute
    double longest_before = 0;
  };

  void update(const PauseStream& stream, const JvmStats& stats, Nanos now);

  const std::map<Tags, Timer>& timers() const { return timers_; }
  // The share of the last five minutes, without the concurrent phases.
  std::optional<double> overhead() const { return paused_.mean(); }

 private:
  std::map<Tags, Timer> timers_;
  MovingWindow paused_;
  std::optional<Nanos> last_tick_;
  Nanos minute_began_{};
};

}  // namespace jvmpulse
