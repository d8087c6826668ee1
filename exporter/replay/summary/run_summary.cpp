#include "exporter/replay/summary/run_summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace jvmpulse {
namespace {

std::string g1_model_note(G1PredictedPause pause) {
  if (pause.seconds <= 0) return "";
  std::erase_if(pause.parts, [&](const G1PausePart& part) { return part.seconds < pause.seconds / 20; });
  std::sort(pause.parts.begin(), pause.parts.end(),
            [](const G1PausePart& a, const G1PausePart& b) { return a.seconds > b.seconds; });
  std::string note = fmt::format("G1 model, next {} pause: {}", pause.kind, duration_text(pause.seconds));
  for (const G1PausePart& part : pause.parts)
    note += fmt::format(", {} {:.0f}%", part.name, 100 * part.seconds / pause.seconds);
  return note + '.';
}

std::string heap_growth_note(const HeapOutlookFigures& outlook, const LogDigest& digest) {
  if (outlook.suspected_growth && !digest.heap_rise.result())
    return "The heap after GC is rising. No collection of old objects has shown whether that is a leak.";
  if (!outlook.growth) return "";
  return fmt::format("The live heap grows by {} an hour, and {} in {} at that rate.",
                     bytes_text(outlook.growth->bytes_per_second * 3600),
                     outlook.limit ? "is full" : "fills what is committed",
                     duration_text(outlook.growth->seconds_until_full));
}

std::string stalls_note(const std::optional<StallFigures>& stalls) {
  if (stalls && stalls->kinds.empty()) return "This log would not show stalls.";
  if (!stalls || stalls->count == 0 || !stalls->stalled_ratio) return "";
  return fmt::format("At least one thread was stalled for {} of the time; throughput counts only pauses.",
                     percent_text(stalls->stalled_ratio));
}

std::string tgc_note(const std::optional<CopyScanFigures>& copy_scan) {
  if (!copy_scan || copy_scan->source != "openj9_tgc") return "";
  const auto ratio = copy_scan->newest.ratio;
  const auto factor = copy_scan->newest.factor;
  if (!ratio || !factor) return "";
  return fmt::format("Last scavenge: copy/scan ratio {:.2f}, scaling factor {:.2f}.", *ratio, *factor);
}

std::string files_note(const std::vector<std::string>& files) {
  if (files.size() < 2) return "";
  std::string note = "Read from these files, oldest first:";
  for (const std::string& file : files) note += ' ' + file.substr(file.rfind('/') + 1) + ',';
  note.back() = '.';
  return note;
}

std::string count_note(std::uint64_t count, std::string_view noun, std::string_view fate) {
  return count == 0 ? "" : fmt::format("{} {}.", counted(count, noun), fate);
}

GcLogLosses losses_in(const Figures& figures) {
  return figures.gc_log ? figures.gc_log->losses : GcLogLosses{};
}

}  // namespace

std::string RunSummary::description() const {
  const std::uint64_t restarts = digest.axis.restarts();
  return joined({joined({info.vm, printable(info.version)}, " "), std::string(info.collector.name()),
                 info.max_heap_bytes ? "heap up to " + bytes_text(info.max_heap_bytes) : "",
                 restarts > 0 ? counted(restarts, "restart") : ""});
}

// OpenJ9's stamps are local time without a zone, and are shown as they were logged.
std::string RunSummary::moment(const LogMoment& stamp) const {
  if (stamp.time) return date_text(stamp.time->count()) + (info.vm == "hotspot" ? " UTC" : "");
  return stamp.uptime ? fmt::format("uptime {:.3f} s", stamp.uptime->count()) : "";
}

std::string RunSummary::why_no_pauses() const {
  if (digest.pauses.count() > 0) return "";
  if (info.hides_pauses) return "ZGC logs its pauses only with -Xlog:gc* or -Xlog:gc,gc+phases.";
  if (info.format == GcLogFormat::kOpenJ9Tgc) return "-Xtgc logs no pauses; -Xverbosegclog does.";
  return losses_in(figures).unreadable_records > 0 ? "No readable pauses." : "No pauses.";
}

Table RunSummary::forecasts() const {
  Table table{"forecasts",
              "Forecasts",
              {{"Next pause", Column::kWords}, {"expected"}, {"upper"}, {"upper held for"}}};
  const auto add_row = [&](std::string_view kind, const ScoredForecast& next) {
    const auto scored = static_cast<double>(next.score.scored);
    const double held = scored - static_cast<double>(next.score.exceeded);
    table.rows.push_back({std::string(kind), duration_text(next.forecast.expected),
                          duration_text(next.forecast.upper),
                          scored > 0 ? fmt::format("{:.1f}% of {:.0f}", 100 * held / scored, scored)
                                     : std::string("too few pauses")});
  };
  for (const auto& [kind, spread] : digest.kinds) add_row(name_of(kind), figures.gc_forecasts.next(kind));
  if (digest.kinds.size() > 1) add_row("any", figures.gc_forecasts.next_of_any);
  return table;
}

std::vector<std::string> RunSummary::notes() const {
  std::vector<std::string> notes;
  notes.reserve(figures.g1_predictions.size());
  for (const G1PredictedPause& pause : figures.g1_predictions) notes.push_back(g1_model_note(pause));
  if (const auto next = figures.heap_outlook.next_collection_seconds)
    notes.push_back(fmt::format("Next collection in {}.", duration_text(next)));
  if (const auto& error = digest.first_out_of_memory) {
    const std::string when = moment({error->end_uptime, error->end_time});
    notes.push_back(fmt::format("Out of memory ({}){}{}.", name_of(error->kind),
                                when.empty() ? "" : ", first at ", when));
  }
  const GcLogLosses losses = losses_in(figures);
  const auto& spans = digest.axis.spans();
  const auto settings =
      std::count_if(spans.begin(), spans.end(), [](const AxisSpan& span) { return !span.starts_jvm; });
  notes.insert(
      notes.end(),
      {heap_growth_note(figures.heap_outlook, digest), stalls_note(figures.stalls),
       tgc_note(figures.copy_scan), count_note(digest.evacuation_failures, "evacuation", "failed"),
       count_note(static_cast<std::uint64_t>(settings), "jump", "of the log's clock, not counted as time"),
       count_note(losses.missing_pauses, "collection", "missing from the log, by their ids"),
       count_note(losses.unreadable_records, "record", "cut off or unreadable"),
       count_note(losses.overlong_lines, "line", "too long to read"),
       count_note(losses.dropped_messages, "message", "dropped by the JVM's async logging"),
       files_note(files)});
  std::erase(notes, "");
  return notes;
}

}  // namespace jvmpulse
