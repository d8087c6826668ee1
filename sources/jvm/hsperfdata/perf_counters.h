#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/jvm/hsperfdata/pause_inference.h"
#include "sources/jvm/hsperfdata/stats_layout.h"

namespace jvmpulse {

// One JVM's counters, from successive copies of their bytes.
class PerfCounters {
 public:
  // The pauses that it finds wait for take_pauses(). `now` is on the monotonic clock.
  Result<JvmStats> read(std::string_view bytes, std::chrono::nanoseconds now);
  std::optional<std::vector<CountedPause>> take_pauses();
  // Where the count of safepoints lies, which each pause raises as it begins. 0 if that is not known.
  std::size_t place_of_safepoint_count() const { return layout_ ? layout_->safepoints.offset() : 0; }

 private:
  struct Layout {
    explicit Layout(const PerfIndex& index);

    PerfHeader header;
    PerfOutline outline;
    StatsLayout stats;
    GcCountersLayout gc;
    PerfSlot creation;
    PerfSlot safepoints;
  };

  std::optional<Problem> check_layout(std::string_view bytes);
  std::optional<Seconds> time_in_pause(const GcCounters& counters, std::chrono::nanoseconds now);

  std::optional<Layout> layout_;
  bool layout_is_new_ = false;
  // Two JVMs that share /tmp and a pid number may come to map one file. The later one rewrites this time.
  std::optional<std::int64_t> created_;
  PauseInference inference_;
  std::optional<std::vector<CountedPause>> pauses_;
  Seconds running_pause_entry_{};
  std::chrono::nanoseconds running_pause_seen_at_{};
};

}  // namespace jvmpulse
