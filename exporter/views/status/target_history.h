#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <string_view>

#include "exporter/views/status/pause_history.h"
#include "model/snapshot.h"

namespace jvmpulse {

inline constexpr Nanos kHistoryLength = std::chrono::minutes(10);
inline constexpr Nanos kHistoryStep = std::chrono::seconds(2);

// A gauge that the page draws.
struct ChartedGauge {
  std::string_view key;  // in the JSON
  std::optional<double> (*read)(const Figures&) = nullptr;
};

inline constexpr std::size_t kChartedGaugeCount = 16;
extern const std::array<ChartedGauge, kChartedGaugeCount> kChartedGauges;

struct GaugeStep {
  double at = 0;
  std::array<float, kChartedGaugeCount> values{};  // in the order of kChartedGauges; NaN if unknown
};

// How long before this tick a pause ended; unknown if it is from the backlog and has no recent date. `newest`
// is the last of this tick's.
std::optional<Seconds> age_of_pause(const ReportedPause& pause, const ReportedPause& newest,
                                    Seconds wall_time);

// One target's last ten minutes, in at most one entry a step whatever the sample interval. Times are seconds
// on the monotonic clock.
class TargetHistory {
 public:
  // `figures` are the target's part of `snapshot`.
  void record(const Snapshot& snapshot, const Figures& figures);

  const std::deque<GaugeStep>& gauges() const { return gauges_; }
  const PauseHistory& pauses() const { return pauses_; }
  Nanos last_seen() const { return last_seen_; }

 private:
  void record_pauses(const Snapshot& snapshot, const std::vector<ReportedPause>& pauses);

  std::deque<GaugeStep> gauges_;
  PauseHistory pauses_{to_seconds(kHistoryStep)};
  Nanos last_seen_{};
};

}  // namespace jvmpulse
