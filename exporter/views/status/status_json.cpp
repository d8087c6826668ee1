#include "exporter/views/status/status_json.h"

#include <algorithm>

#include "collectors/core/forecasts.h"
#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/machine_cpu_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/cpu/throttling.h"
#include "collectors/findings/finding_metrics.h"
#include "collectors/gc/gc_forecast_collector.h"
#include "collectors/gc/gc_pause_metrics.h"
#include "collectors/identity/target_info_collector.h"
#include "collectors/jvm/jvm_stats_collector.h"
#include "collectors/sources/io/text.h"
#include "collectors/threads/threads_collector.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kPoolsInStatus = 10;

StatusJson figure_of(const Report& report, const Metric& metric, LabelValues labels = {}) {
  return json_figure(report.value(metric, labels));
}

// A label of the metric's first series.
StatusJson label_of(const Report& report, const Metric& metric, std::string_view label) {
  const auto samples = report.samples_of(metric);
  if (samples.empty()) return nullptr;
  const auto index = std::find(metric.labels.begin(), metric.labels.end(), label) - metric.labels.begin();
  return json_text(samples.front()->labels.at(static_cast<std::size_t>(index)));
}

template <typename Items, typename Convert>
StatusJson json_array_of(const Items& items, Convert convert) {
  StatusJson array = StatusJson::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

StatusJson finding_json(const Finding& finding) {
  return {{"name", finding.name},
          {"title", finding.title},
          {"evidence", finding.evidence},
          {"remedy", finding.remedy}};
}

StatusJson cpu_json(const Report& report) {
  return {{"usage_cores", figure_of(report, kProcessCpuUsage)},
          {"peak_cores", figure_of(report, kProcessCpuPeak)},
          {"entitlement_cores", figure_of(report, kEntitlement)},
          {"entitlement_limit", label_of(report, kEntitlementBinding, "limit")},
          {"utilization_ratio", figure_of(report, kProcessCpuUtilization)},
          {"quota_cores", figure_of(report, kCpuLimit, {"quota"})},
          {"throttled_ratio", figure_of(report, kCgroupThrottledShare)},
          {"waiting_threads", figure_of(report, kThreadsWaitingForCpu)},
          {"covering_limit_cores", figure_of(report, kCoveringLimit)},
          {"covering_limit_bound", label_of(report, kCoveringLimit, "bound")}};
}

StatusJson pauses_json(const Report& report) {
  return {{"time_ratio", figure_of(report, kGcPauseTimeRatio, {"long"})},
          {"longest_seconds", figure_of(report, kGcPauseMax)},
          {"next_collection_seconds", figure_of(report, kNextCollection)}};
}

StatusJson heap_json(const Report& report) {
  const auto max = report.value(kHeapMax);
  return {{"used_bytes", figure_of(report, kHeapUsed)},
          {"after_gc_bytes", figure_of(report, kGcHeapAfter)},
          {"live_bytes", figure_of(report, kGcHeapLive)},
          {"max_bytes", json_figure(max ? max : report.value(kGcHeapLimit))},
          {"growth_bytes_per_second", figure_of(report, kHeapGrowth)},
          {"exhaustion_seconds", figure_of(report, kHeapExhaustion)}};
}

StatusJson pause_kinds_json(const Report& report) {
  std::vector<const Sample*> kinds = report.samples_of(kGcPauseSeconds);
  std::erase_if(kinds, [](const Sample* sample) { return sample->histogram->count == 0; });
  return json_array_of(kinds, [&](const Sample* sample) -> StatusJson {
    const std::string& kind = sample->labels[0];
    const std::string series = "gc_pause_" + kind;
    return {{"kind", kind},
            {"count", sample->histogram->count},
            {"total_seconds", json_figure(sample->histogram->sum)},
            {"expected_seconds", figure_of(report, kGcPauseForecast, {kind, "expected"})},
            {"upper_seconds", figure_of(report, kGcPauseForecast, {kind, "upper"})},
            {"scored", figure_of(report, kForecastScored, {series})},
            {"exceeded", figure_of(report, kForecastExceeded, {series})}};
  });
}

StatusJson busiest_pools_json(const Report& report) {
  std::vector<const Sample*> pools = report.samples_of(kThreadCpuUsage);
  std::stable_sort(pools.begin(), pools.end(),
                   [](const Sample* left, const Sample* right) { return left->value > right->value; });
  pools.resize(std::min(pools.size(), kPoolsInStatus));
  return json_array_of(pools, [&](const Sample* sample) -> StatusJson {
    const std::string& role = sample->labels[0];
    const std::string& name = sample->labels[1];
    return {{"name", name},
            {"role", role},
            {"threads", figure_of(report, kThreads, {role, name})},
            {"usage_cores", json_figure(sample->value)},
            {"max_duty_ratio", figure_of(report, kThreadDutyCycle, {role, name, "max"})}};
  });
}

StatusJson busy_thread_json(const BusyThread& thread) {
  return {{"name", printable(thread.name)},
          {"tid", thread.tid},
          {"role", thread.role},
          {"pool", thread.pool},
          {"duty_ratio", json_figure(thread.duty)}};
}

StatusJson gc_log_path_json(const Collected& collected) {
  for (const auto& [source, state] : collected.sources) {
    if (source == Source::kGcLog && state.reason == Reason::kNone) return json_text(printable(state.detail));
  }
  return nullptr;
}

StatusJson outcome_json(const CollectorOutcome& outcome) {
  const ReasonInfo& reason = describe(outcome.state.reason);
  return {{"name", outcome.collector},
          {"state", name_of(reason.health)},
          {"reason", reason.name},
          {"cause", json_text(reason.health == Health::kOk ? "" : reason.cause)},
          {"detail", json_text(printable(outcome.state.detail))},
          {"remedy", json_text(printable(outcome.state.remedy()))}};
}

}  // namespace

StatusJson machine_json(const Collected& machine) {
  return {{"cpus", figure_of(machine.report, kMachineCpus)},
          {"utilization_ratio", figure_of(machine.report, kMachineCpuUtilization)},
          {"steal_ratio", figure_of(machine.report, kMachineCpuSteal)},
          {"collectors", json_array_of(machine.outcomes, outcome_json)}};
}

StatusJson target_summary_json(const TargetSnapshot& target) {
  const Report& report = target.collected.report;
  return {{"name", target.name},
          {"pid", json_figure(target.pid)},
          {"vm", label_of(report, kTargetInfo, "vm")},
          {"version", label_of(report, kTargetInfo, "version")},
          {"gc", label_of(report, kTargetInfo, "gc")},
          {"findings", json_array_of(report.findings, finding_json)},
          {"cpu", cpu_json(report)},
          {"pauses", pauses_json(report)},
          {"heap", heap_json(report)}};
}

StatusJson target_json(const TargetSnapshot& target) {
  const Report& report = target.collected.report;
  StatusJson json = target_summary_json(target);
  json["pause_kinds"] = pause_kinds_json(report);
  json["pools"] = busiest_pools_json(report);
  json["threads"] = json_array_of(report.busiest_threads, busy_thread_json);
  json["gc_log"] = gc_log_path_json(target.collected);
  json["collectors"] = json_array_of(target.collected.outcomes, outcome_json);
  return json;
}

StatusJson history_json(const std::deque<GaugeStep>& gauges, const PauseHistory& pauses,
                        double clock_offset) {
  const auto time_of = [&](const auto& step) { return json_moment(step.at + clock_offset); };
  StatusJson gauge_columns{{"time", json_array_of(gauges, time_of)}};
  for (std::size_t index = 0; index < kChartedGaugeCount; ++index) {
    gauge_columns[std::string(kChartedGauges[index].key)] =
        json_array_of(gauges, [&](const GaugeStep& step) { return json_figure(step.values[index]); });
  }
  const auto& steps = pauses.steps();
  const auto column = [&](auto PauseStep::*member) {
    return json_array_of(steps, [&](const PauseStep& step) { return json_figure(step.*member); });
  };
  return {{"step_seconds", json_figure(pauses.step())},
          {"gauges", std::move(gauge_columns)},
          {"pauses",
           {{"time", json_array_of(steps, time_of)},
            {"kind", json_array_of(steps, [](const PauseStep& step) { return name_of(step.kind); })},
            {"seconds", column(&PauseStep::seconds)},
            {"upper_seconds", column(&PauseStep::upper)},
            {"heap_after_bytes", column(&PauseStep::heap_after)},
            {"count", column(&PauseStep::count)}}}};
}

}  // namespace jvmpulse
