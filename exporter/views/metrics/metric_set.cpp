#include "exporter/views/metrics/metric_set.h"

#include <algorithm>

namespace jvmpulse {
namespace {

struct LeanMetric {
  std::string_view name;   // without the prefix
  std::string_view label;  // the series in which it has this value are left out
  std::string_view value;
};

constexpr std::string_view kOwnPrefix = "jvmpulse_";
constexpr auto kLeanMetrics = std::to_array<LeanMetric>({
    {"all_clear"},
    {"build_info"},
    {"cgroup_cpu_periods_total"},
    {"cgroup_cpu_throttled_periods_total"},
    {"cgroup_memory_limit_bytes"},
    {"cgroup_memory_working_set_bytes"},
    {"cgroup_oom_kills_total"},
    {"collector_state", "state", "ok"},
    {"config_last_reload_successful"},
    {"deadlocked_threads"},
    {"finding"},
    {"g1_pause_goal_seconds"},
    {"gc_allocated_bytes_total"},
    {"gc_collection_seconds_total"},
    {"gc_evacuation_failures_total"},
    {"gc_heap_after_bytes"},
    {"gc_pause_forecast_seconds", "estimate", "planning"},
    {"gc_pause_max_seconds"},
    {"gc_pause_seconds"},
    {"heap_exhaustion_seconds"},
    {"heap_max_bytes"},
    {"heap_used_bytes"},
    {"process_cpu_entitled_seconds_total"},
    {"process_cpu_entitlement_cores"},
    {"process_cpu_forecast_cores", "estimate", "planning"},
    {"process_cpu_seconds_total"},
    {"process_resident_memory_bytes"},
    {"process_start_time_seconds"},
    {"resource_exhaustion_seconds"},
    {"resource_utilization_ratio"},
    {"sample_interval_seconds"},
    {"snapshot_age_seconds"},
    {"target_exits_total"},
    {"target_info"},
    {"target_service_info"},
    {"thread_cpu_seconds_total"},
    {"thread_duty_cycle_ratio", "stat", "mean"},
    {"thread_pool_saturation_ratio"},
    {"unchecked"},
});
static_assert(std::ranges::is_sorted(kLeanMetrics, {}, &LeanMetric::name));

}  // namespace

bool is_lean(const Metric& metric, const std::array<std::string_view, kMaxLabels>& labels) {
  // The drop-in names are there only when asked for.
  if (!metric.name.starts_with(kOwnPrefix)) return true;
  const std::string_view name = metric.name.substr(kOwnPrefix.size());
  const auto* const lean = std::ranges::lower_bound(kLeanMetrics, name, {}, &LeanMetric::name);
  if (lean == kLeanMetrics.end() || lean->name != name) return false;
  if (lean->label.empty()) return true;
  const auto place = std::ranges::find(metric.labels, lean->label) - metric.labels.begin();
  return labels.at(static_cast<std::size_t>(place)) != lean->value;
}

}  // namespace jvmpulse
