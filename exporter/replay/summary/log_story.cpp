#include "exporter/replay/summary/log_story.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "findings/outlook.h"

namespace jvmpulse {
namespace {

bool is_about_a_heap_that_filled(const Finding& finding) {
  return finding.name == "heap_full" || (finding.name == "out_of_memory" && finding.subject == "heap");
}

bool has_finding_of_filled_heap(const RunSummary& run) {
  return std::ranges::any_of(run.figures.past_findings, is_about_a_heap_that_filled, &PastFinding::finding);
}

LogStretch stretch_of(const HeapRise& rise, const LogAxis& axis) {
  // A place where two JVMs meet is the earlier one's.
  constexpr double kJustAfter = 1e-6;
  return {axis.moment_at(rise.from + kJustAfter), axis.moment_at(rise.to)};
}

// A forecast that holds at the end has a rate of its own, and two would differ a little.
std::optional<HeapRise> rise_without_forecast(const RunSummary& run) {
  return run.figures.heap_outlook.growth ? std::nullopt : run.digest.heap_rise.result();
}

std::string rise_sentences(const RunSummary& run, const HeapRise& rise) {
  std::string text = "What collections left in the heap grew ";
  if (run.digest.axis.lacks_times()) {
    text += "steadily, by " + bytes_text(rise.bytes()) + " in all";
  } else {
    const auto [first, last] = stretch_of(rise, run.digest.axis);
    text += fmt::format("by {} from {} until {}", rough_growth(Resource::kHeap, rise.slope),
                        run.moment(first), run.moment(last));
  }
  if (rise.ran_out) return text + ", and then the heap ran out.";
  if (!rise.is_confirmed)
    return text + ". It may be garbage: too few collections of old objects have tested it.";
  const std::optional<double> room = run.figures.heap_outlook.limit;
  if (!room || *room <= rise.last_size || has_finding_of_filled_heap(run) || run.digest.axis.lacks_times())
    return text + '.';
  return fmt::format("{}. At that rate the heap is full in about {}.", text,
                     time_span((*room - rise.last_size) / rise.slope));
}

void say_when(DatedFinding& dated, const PastFinding& past, const RunSummary& run) {
  const auto name = [&](const LogMoment& moment) { return run.moment(dated.named.emplace_back(moment)); };
  const std::string first = name(past.first);
  const std::string last = past.holds_at_end ? "the end of the log" : name(past.last);
  if (first.empty()) return;
  dated.times = past.times;
  dated.worst = past.worst;
  std::string& evidence = dated.finding.evidence;
  if (past.worst_length) {
    const std::string from = name(past.worst->first);
    evidence += fmt::format(" That share is of the worst stretch, the {} from {} until {}.",
                            time_span(past.worst_length->count()), from, name(past.worst->last));
  } else if (past.worst) {
    evidence += fmt::format(" That was at its worst, at {}.", name(past.worst->last));
  }
  evidence += past.stretches > 1
                  ? fmt::format(" Seen {} times between {} and {}.", past.stretches, first, last)
              : first == run.moment(past.last) ? fmt::format(" Seen at {}.", past.holds_at_end ? last : first)
                                               : fmt::format(" Seen from {} until {}.", first, last);
}

}  // namespace

std::vector<DatedFinding> dated_findings(const RunSummary& run) {
  std::vector<DatedFinding> findings;
  std::optional<HeapRise> untold = rise_without_forecast(run);
  for (const PastFinding& past : run.figures.past_findings) {
    DatedFinding& dated = findings.emplace_back(DatedFinding{.finding = past.finding});
    say_when(dated, past, run);
    if (!untold || !is_about_a_heap_that_filled(past.finding)) continue;
    dated.finding.evidence += ' ' + rise_sentences(run, *untold);
    const auto [first, last] = stretch_of(*untold, run.digest.axis);
    dated.named.insert(dated.named.end(), {first, last});
    untold.reset();
  }
  return findings;
}

std::vector<std::string> leading_notes(const RunSummary& run) {
  std::vector<std::string> notes;
  if (run.digest.axis.lacks_times()) {
    notes.emplace_back(
        "This log has no times. Its events are in their order, but throughput, rates and the findings that "
        "need "
        "them are unknown. Log with the decorator uptime, or on JDK 8 with -XX:+PrintGCTimeStamps.");
  }
  if (const auto& cut = run.digest.longest_cut) {
    notes.push_back(fmt::format("A pause of {} reaches past the range. Only the {} inside it are counted.",
                                duration_text(cut->whole.count()), duration_text(cut->inside.count())));
  }
  if (const auto rise = rise_without_forecast(run); rise && !has_finding_of_filled_heap(run))
    notes.push_back(rise_sentences(run, *rise));
  return notes;
}

std::vector<LogMoment> moments_in_notes(const RunSummary& run) {
  std::vector<LogMoment> moments;
  if (const auto& error = run.digest.first_out_of_memory)
    moments.push_back({error->end_uptime, error->end_time, error->run});
  if (const auto rise = rise_without_forecast(run)) {
    const auto [first, last] = stretch_of(*rise, run.digest.axis);
    moments.insert(moments.end(), {first, last});
  }
  return moments;
}

std::optional<double> heap_growth_rate(const RunSummary& run) {
  if (const auto& forecast = run.figures.heap_outlook.growth) return forecast->bytes_per_second;
  const std::optional<HeapRise> rise = run.digest.heap_rise.result();
  return rise && !run.digest.axis.lacks_times() ? std::optional(rise->slope) : std::nullopt;
}

}  // namespace jvmpulse
