#include "exporter/views/status/target_history.h"

#include <algorithm>
#include <cmath>

#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/cpu/throttling.h"
#include "collectors/jvm/jvm_stats_collector.h"
#include "collectors/threads/threads_collector.h"

namespace jvmpulse {

constexpr std::array<ChartedGauge, kChartedGaugeCount> kChartedGauges{{
    {"cpu_usage_cores", &kProcessCpuUsage},
    {"cpu_entitlement_cores", &kEntitlement},
    {"cpu_expected_cores", &kProcessCpuForecast, {"5s", "expected"}},
    {"cpu_upper_cores", &kProcessCpuForecast, {"5s", "upper"}},
    {"cpu_throttled_ratio", &kCgroupThrottledShare},
    {"app_cores", &kThreadCpuUsage, {"app"}},
    {"gc_cores", &kThreadCpuUsage, {"gc"}},
    {"jit_cores", &kThreadCpuUsage, {"jit"}},
    {"vm_cores", &kThreadCpuUsage, {"vm"}},
    {"heap_used_bytes", &kHeapUsed},
    {"heap_max_bytes", &kHeapMax},
}};

namespace {

bool is_part_of(const Sample& sample, const ChartedGauge& gauge) {
  const auto matches = [](std::string_view wanted, std::string_view label) {
    return wanted.empty() || wanted == label;
  };
  return sample.metric == gauge.metric &&
         std::equal(gauge.labels.begin(), gauge.labels.end(), sample.labels.begin(), matches);
}

GaugeStep read_gauges(double at, const Report& report) {
  GaugeStep step{.at = at};
  step.values.fill(NAN);
  for (const Sample& sample : report.samples) {
    for (std::size_t index = 0; index < kChartedGaugeCount; ++index) {
      if (!is_part_of(sample, kChartedGauges[index])) continue;
      float& sum = step.values[index];
      sum = (std::isnan(sum) ? 0 : sum) + static_cast<float>(sample.value);
    }
  }
  return step;
}

// How long before this tick a pause ended; unknown if it is from the backlog and has no recent date.
std::optional<Seconds> age_of_pause(const ReportedPause& pause, const ReportedPause& newest,
                                    Seconds wall_time) {
  // A date may be local time without a zone, or another machine's, so it counts only if it is recent.
  if (pause.end_time) {
    const Seconds age = wall_time - *pause.end_time;
    if (age >= Seconds{} && age <= kHistoryLength) return age;
  }
  if (pause.from_backlog) return std::nullopt;
  if (!pause.end_uptime || !newest.end_uptime) return Seconds{};
  return std::clamp<Seconds>(*newest.end_uptime - *pause.end_uptime, {}, kHistoryLength);
}

}  // namespace

void TargetHistory::record(const Snapshot& snapshot, const Report& report) {
  const double oldest = to_seconds(snapshot.taken_at - kHistoryLength);
  while (!gauges_.empty() && gauges_.front().at < oldest) gauges_.pop_front();
  pauses_.forget_before(oldest);

  // A step keeps its last sample, so that the charts end on the figures that stand above them.
  if (!gauges_.empty() && snapshot.taken_at / kHistoryStep == last_seen_ / kHistoryStep) gauges_.pop_back();
  gauges_.push_back(read_gauges(to_seconds(snapshot.taken_at), report));
  record_pauses(snapshot, report.pauses);
  last_seen_ = snapshot.taken_at;
}

void TargetHistory::record_pauses(const Snapshot& snapshot, const std::vector<ReportedPause>& pauses) {
  for (const ReportedPause& pause : pauses) {
    if (const auto age = age_of_pause(pause, pauses.back(), snapshot.wall_time)) {
      pauses_.add(to_seconds(snapshot.taken_at) - age->count(), pause);
    }
  }
}

}  // namespace jvmpulse
