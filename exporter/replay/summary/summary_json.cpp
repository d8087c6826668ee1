#include "exporter/replay/summary/summary_json.h"

#include <algorithm>
#include <iterator>

#include "collectors/gc/gc_pause_totals.h"
#include "exporter/replay/summary/log_story.h"
#include "exporter/views/status/status_json.h"

namespace jvmpulse {
namespace {

StatusJson spread_json(const DurationSpread& spread) {
  return {{"count", spread.count()},
          {"total_seconds", json_exact(spread.total())},
          {"p50_seconds", json_exact(spread.percentile(0.5))},
          {"p95_seconds", json_exact(spread.percentile(0.95))},
          {"p99_seconds", json_exact(spread.percentile(0.99))},
          {"max_seconds", json_exact(spread.percentile(1))}};
}

StatusJson kind_json(const std::pair<const PauseKind, DurationSpread>& entry) {
  StatusJson json{{"kind", name_of(entry.first)}};
  json.update(spread_json(entry.second));
  return json;
}

StatusJson cause_json(const CauseTotal& total) {
  return {{"kind", name_of(total.kind)},
          {"cause", json_text(total.cause)},
          {"count", total.count},
          {"total_seconds", json_exact(total.seconds)},
          {"max_seconds", json_exact(total.longest)}};
}

StatusJson stamp_json(std::optional<Seconds> stamp) {
  return stamp ? json_moment(stamp->count()) : StatusJson();
}

StatusJson worst_pause_json(const WorstPause& worst) {
  const GcPause& pause = worst.pause;
  return {{"seconds", json_exact(pause.duration.count())},
          {"whole_seconds", json_exact(worst.whole.count())},
          {"kind", name_of(pause.kind)},
          {"cause", json_text(pause.cause.empty() ? "" : cause_label(pause))},
          {"evacuation_failed", pause.evacuation_failed},
          {"end_time_seconds", stamp_json(pause.end_time)},
          {"end_uptime_seconds", stamp_json(pause.end_uptime)}};
}

StatusJson stretch_json(const LogStretch& stretch) {
  return {{"start_time_seconds", stamp_json(stretch.first.time)},
          {"start_uptime_seconds", stamp_json(stretch.first.uptime)},
          {"end_time_seconds", stamp_json(stretch.last.time)},
          {"end_uptime_seconds", stamp_json(stretch.last.uptime)}};
}

StatusJson dated_finding_json(const DatedFinding& dated) {
  StatusJson json = finding_json(dated.finding);
  json["times"] = json_array_of(dated.times, stretch_json);
  json["worst"] = dated.worst ? stretch_json(*dated.worst) : StatusJson();
  return json;
}

StatusJson phases_json(const LogDigest& digest) {
  StatusJson phases = StatusJson::array();
  for (std::size_t phase = 0; phase < kPausePhases.size(); ++phase) {
    if (const auto seconds = digest.phase_seconds[phase])
      phases.push_back({{"phase", kPausePhases[phase].name}, {"total_seconds", json_exact(seconds)}});
  }
  return phases;
}

}  // namespace

StatusJson crash_file_json(const std::string& name, const CrashFileSummary& remains) {
  const auto fact_json = [](const auto& row) -> StatusJson {
    return {{"label", row.first}, {"text", row.second}};
  };
  return {{"name", name}, {"title", remains.title}, {"facts", json_array_of(remains.rows, fact_json)}};
}

StatusJson summary_json(const RunSummary& run) {
  const LogDigest& digest = run.digest;
  const auto& error = digest.first_out_of_memory;
  std::vector<std::string> notes = leading_notes(run);
  std::ranges::move(run.notes(), std::back_inserter(notes));
  return {{"name", run.name},
          {"files", run.files},
          {"vm", json_text(run.info.vm)},
          {"version", json_text(run.info.version)},
          {"gc", json_text(run.info.collector.name())},
          {"findings", json_array_of(dated_findings(run), dated_finding_json)},
          {"restarts", digest.axis.restarts()},
          {"elapsed_seconds", json_exact(digest.axis.elapsed())},
          {"throughput_ratio", json_exact(digest.throughput())},
          {"pauses", run.info.hides_pauses ? StatusJson() : spread_json(digest.pauses)},
          {"kinds", json_array_of(digest.kinds, kind_json)},
          {"causes", json_array_of(digest.causes(), cause_json)},
          {"phases", phases_json(digest)},
          {"worst_pauses", json_array_of(digest.worst, worst_pause_json)},
          {"evacuation_failures", digest.evacuation_failures},
          {"stalls", spread_json(digest.stalls)},
          {"cycles", {{"count", digest.cycles}, {"total_seconds", json_exact(digest.cycle_seconds)}}},
          {"out_of_memory", json_text(error ? name_of(error->kind) : "")},
          {"heap",
           {{"max_bytes", json_exact(run.info.max_heap_bytes)},
            {"peak_bytes", json_exact(digest.peak_before)},
            {"peak_after_gc_bytes", json_exact(digest.peak_after)},
            {"last_after_gc_bytes", json_exact(digest.last_after)},
            {"growth_bytes_per_second", json_exact(heap_growth_rate(run))},
            {"allocated_bytes", json_exact(digest.allocated)},
            {"promoted_bytes", json_exact(digest.promoted)}}},
          {"notes", notes}};
}

}  // namespace jvmpulse
