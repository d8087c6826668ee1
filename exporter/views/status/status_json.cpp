#include "exporter/views/status/status_json.h"

#include <algorithm>

#include "base/text.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kPoolsInStatus = 10;

// A member of figures that may be unknown as a whole.
template <typename Holder, typename Member>
StatusJson figure_of(const Holder& holder, Member member) {
  return holder ? json_figure((*holder).*member) : StatusJson();
}

StatusJson cpu_json(const Figures& figures) {
  return {{"usage_cores", figure_of(figures.cpu, &CpuFigures::usage_cores)},
          {"peak_cores", figure_of(figures.cpu, &CpuFigures::peak_cores)},
          {"entitlement_cores", figure_of(figures.entitlement, &EntitlementFigures::cores)},
          {"entitlement_limit", json_text(figures.entitlement ? figures.entitlement->limit : "")},
          {"utilization_ratio", figure_of(figures.cpu, &CpuFigures::utilization_ratio)},
          {"quota_cores", json_figure(figures.cpu_limits.quota)},
          {"throttled_ratio", figure_of(figures.throttling, &ThrottlingFigures::ratio)},
          {"waiting_threads", figure_of(figures.threads, &ThreadFigures::waiting_for_cpu)},
          {"covering_limit_cores", figure_of(figures.cpu_demand, &CpuDemandFigures::cores)},
          {"covering_limit_bound", json_text(figures.cpu_demand ? figures.cpu_demand->bound() : "")}};
}

StatusJson pauses_json(const Figures& figures) {
  return {{"source", json_text(figures.pauses ? name_of(figures.pauses->source) : "")},
          {"time_ratio", figure_of(figures.pauses, &PauseFigures::time_ratio)},
          {"longest_seconds", figure_of(figures.pauses, &PauseFigures::longest_seconds)},
          {"next_collection_seconds", json_figure(figures.heap_outlook.next_collection_seconds)}};
}

StatusJson heap_json(const Figures& figures) {
  const auto& growth = figures.heap_outlook.growth;
  return {{"used_bytes", json_figure(figures.heap.used)},
          {"after_gc_bytes", figure_of(figures.pauses, &PauseFigures::heap_after)},
          {"live_bytes", figure_of(figures.pauses, &PauseFigures::heap_live)},
          {"max_bytes", json_figure(figures.heap.max)},
          {"growth_bytes_per_second", figure_of(growth, &LiveGrowth::bytes_per_second)},
          {"exhaustion_seconds", figure_of(growth, &LiveGrowth::seconds_until_full)}};
}

StatusJson pause_kinds_json(const Figures& figures) {
  if (!figures.pauses) return StatusJson::array();
  return json_array_of(figures.pauses->kinds, [&](const PausesOfKind& pauses) -> StatusJson {
    const ScoredForecast& next = figures.gc_forecasts.next(pauses.kind);
    return {{"kind", name_of(pauses.kind)},
            {"count", pauses.count},
            {"total_seconds", json_figure(pauses.seconds)},
            {"expected_seconds", json_figure(next.forecast.expected)},
            {"upper_seconds", json_figure(next.forecast.upper)},
            {"scored", next.score.scored},
            {"exceeded", next.score.exceeded}};
  });
}

StatusJson busiest_pools_json(const ThreadFigures& threads) {
  std::vector<const PoolFigures*> pools = threads.busiest_pools();
  pools.resize(std::min(pools.size(), kPoolsInStatus));
  return json_array_of(pools, [](const PoolFigures* pool) -> StatusJson {
    return {{"name", pool->name},
            {"role", name_of(pool->role)},
            {"threads", json_figure(pool->threads)},
            {"usage_cores", json_figure(pool->cores)},
            {"max_duty_ratio", json_figure(pool->busiest_duty)}};
  });
}

StatusJson busy_thread_json(const BusyThread& thread) {
  return {{"name", printable(thread.name)},
          {"tid", thread.tid},
          {"role", thread.role},
          {"pool", thread.pool},
          {"duty_ratio", json_figure(thread.duty)}};
}

StatusJson outlook_json(const ResourceOutlook& outlook) {
  return {{"resource", name_of(outlook.resource)},
          {"used", json_figure(outlook.used)},
          {"limit", json_figure(outlook.limit)},
          {"exhaustion_seconds", figure_of(outlook.exhaustion, &Exhaustion::seconds)}};
}

StatusJson outcome_json(const CollectorOutcome& outcome) {
  const ReasonInfo& reason = describe(outcome.state.reason);
  return {{"name", outcome.collector},
          {"state", name_of(reason.availability)},
          {"reason", reason.name},
          {"cause", json_text(reason.availability == Availability::kOk ? "" : reason.cause)},
          {"detail", json_text(printable(outcome.state.detail))},
          {"remedy", json_text(printable(outcome.state.remedy()))}};
}

StatusJson check_json(const CheckOutcome& outcome) {
  const std::string_view unmade = outcome.is_switched_off() ? "switched_off"
                                  : outcome.is_too_early()  ? "too_early"
                                                            : "unchecked";
  return {{"name", outcome.check.name},
          {"state", outcome.problem       ? unmade
                    : outcome.has_finding ? "found"
                                          : "clear"},
          {"reason", json_text(outcome.problem ? describe(outcome.problem->reason).name : "")}};
}

}  // namespace

StatusJson finding_json(const Finding& finding) {
  return {{"name", finding.name},
          {"title", finding.title},
          {"evidence", finding.evidence},
          {"remedy", finding.remedy},
          {"severity", name_of(finding.severity)},
          {"subject", json_text(finding.subject)}};
}

StatusJson machine_json(const Collected& machine) {
  return {{"cpus", figure_of(machine.figures.machine, &MachineFigures::cpus)},
          {"utilization_ratio", figure_of(machine.figures.machine, &MachineFigures::utilization_ratio)},
          {"steal_ratio", figure_of(machine.figures.machine, &MachineFigures::steal_ratio)},
          {"collectors", json_array_of(machine.outcomes, outcome_json)}};
}

StatusJson target_summary_json(const TargetSnapshot& target) {
  const Figures& figures = target.collected.figures;
  const TargetLabels& labels = target.identity.labels;
  return {
      {"name", target.identity.name},
      {"pid", json_figure(target.identity.pid)},
      {"vm", json_text(figures.jvm.vm)},
      {"version", json_text(figures.jvm.version)},
      {"gc", json_text(figures.jvm.gc.name())},
      {"findings", json_array_of(figures.findings, finding_json)},
      {"cpu", cpu_json(figures)},
      {"pauses", pauses_json(figures)},
      {"heap", heap_json(figures)},
      {"service", json_text(labels.service)},
      {"namespace", json_text(labels.pod_namespace)},
      {"pod", json_text(labels.pod)},
      {"container", json_text(labels.container)},
      {"uptime_seconds", figures.life.uptime ? json_figure(to_seconds(*figures.life.uptime)) : StatusJson()},
      {"verdict", json_text(figures.verdict ? name_of(*figures.verdict) : "")},
      {"checks", json_array_of(figures.checks, check_json)},
      {"resources", json_array_of(figures.resources.outlooks, outlook_json)}};
}

StatusJson target_json(const TargetSnapshot& target) {
  const Figures& figures = target.collected.figures;
  StatusJson json = target_summary_json(target);
  json["pause_kinds"] = pause_kinds_json(figures);
  json["pools"] = figures.threads ? busiest_pools_json(*figures.threads) : StatusJson::array();
  json["threads"] =
      figures.threads ? json_array_of(figures.threads->busiest, busy_thread_json) : StatusJson::array();
  json["gc_log"] = json_text(figures.gc_log ? printable(figures.gc_log->path) : "");
  json["collectors"] = json_array_of(target.collected.outcomes, outcome_json);
  return json;
}

StatusJson ended_target_json(const EndedTarget& ended) {
  StatusJson json = target_json({ended.identity, {.figures = ended.last}});
  json["last_seen"] = json_moment(to_seconds(ended.exit.wall_time));
  json["exit"] = exit_json(ended.exit);
  return json;
}

StatusJson exit_json(const TargetExit& exit) {
  return {{"time", json_moment(to_seconds(exit.wall_time))},
          {"reason", name_of(exit.reason)},
          {"title", title_of(exit.reason)},
          {"evidence", exit.evidence}};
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
            {"cause", json_array_of(steps, [](const PauseStep& step) { return json_text(step.cause); })},
            {"seconds", json_array_of(steps, [](const PauseStep& step) { return json_exact(step.seconds); })},
            {"upper_seconds", column(&PauseStep::upper)},
            {"heap_after_bytes", column(&PauseStep::heap_after)},
            {"heap_after_max_bytes", column(&PauseStep::highest_heap_after)},
            {"count", column(&PauseStep::count)}}}};
}

}  // namespace jvmpulse
