#include "exporter/views/status/target_history.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse {

namespace {

using Gauge = std::optional<double>;

template <Role kRole>
Gauge cores_of_role(const Figures& figures) {
  return figures.threads ? figures.threads->cores(kRole) : Gauge();
}

Gauge memory_limit(const Figures& figures) {
  return figures.memory && figures.memory->container ? figures.memory->container->limit : Gauge();
}

}  // namespace

constexpr std::array<ChartedGauge, kChartedGaugeCount> kChartedGauges{{
    {"cpu_usage_cores", [](const Figures& now) { return now.cpu ? now.cpu->usage_cores : Gauge(); }},
    {"cpu_entitlement_cores",
     [](const Figures& now) { return now.entitlement ? now.entitlement->cores : Gauge(); }},
    {"cpu_expected_cores", [](const Figures& now) { return now.cpu ? now.cpu->next_5s.expected : Gauge(); }},
    {"cpu_upper_cores", [](const Figures& now) { return now.cpu ? now.cpu->next_5s.upper : Gauge(); }},
    {"cpu_throttled_ratio",
     [](const Figures& now) { return now.throttling ? now.throttling->ratio : Gauge(); }},
    {"app_cores", cores_of_role<Role::kApp>},
    {"gc_cores", cores_of_role<Role::kGc>},
    {"jit_cores", cores_of_role<Role::kJit>},
    {"vm_cores", cores_of_role<Role::kVm>},
    {"heap_used_bytes", [](const Figures& now) { return now.heap.used; }},
    {"heap_max_bytes", [](const Figures& now) { return now.heap.max; }},
    {"heap_traced_bytes",
     [](const Figures& now) { return now.leaks.traced ? now.leaks.traced->bytes : Gauge(); }},
    {"memory_anonymous_bytes",
     [](const Figures& now) {
       return now.memory && now.memory->process ? now.memory->process->anonymous : Gauge();
     }},
    {"memory_outside_heap_bytes",
     [](const Figures& now) { return now.memory ? now.memory->outside_heap : Gauge(); }},
    {"memory_working_set_bytes",
     [](const Figures& now) { return memory_limit(now) ? now.memory->container->working_set : Gauge(); }},
    {"memory_limit_bytes", memory_limit},
}};

namespace {

GaugeStep read_gauges(double at, const Figures& figures) {
  GaugeStep step{.at = at};
  for (std::size_t index = 0; index < kChartedGaugeCount; ++index) {
    step.values[index] = static_cast<float>(kChartedGauges[index].read(figures).value_or(NAN));
  }
  return step;
}

}  // namespace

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

void TargetHistory::record(const Snapshot& snapshot, const Figures& figures) {
  const double oldest = to_seconds(snapshot.taken_at - kHistoryLength);
  while (!gauges_.empty() && gauges_.front().at < oldest) gauges_.pop_front();
  pauses_.forget_before(oldest);

  // A step keeps its last sample, so that the charts end on the figures that stand above them.
  if (!gauges_.empty() && snapshot.taken_at / kHistoryStep == last_seen_ / kHistoryStep) gauges_.pop_back();
  gauges_.push_back(read_gauges(to_seconds(snapshot.taken_at), figures));
  record_pauses(snapshot, figures.gc_forecasts.pauses);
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
