#include "exporter/views/wording/main_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/format.h"
#include "model/settings.h"

namespace jvmpulse {
namespace {

// Such as "the last 15 s".
std::string last_window(const ShownTarget& target, std::string_view length) {
  return fmt::format("{} last {}", target.in_tense("the", "its"), length);
}

std::string last_gauge_window(const ShownTarget& target) {
  return last_window(target, time_span(to_seconds(Settings::kGaugeWindow)));
}

MainFigure absent_figure(std::string_view label, std::string why) {
  return {label, std::string(kUnknownFigure), std::move(why), std::string(kUnknownFigure)};
}

// A reason's name is short enough for a note, and the list of sources has its cause and its remedy.
MainFigure absent_figure(std::string_view label, Reason reason) {
  const ReasonInfo& info = describe(reason);
  if (info.availability == Availability::kOk || info.availability == Availability::kWarmingUp)
    return absent_figure(label, "not measured yet");
  std::string words(info.name);
  std::replace(words.begin(), words.end(), '_', ' ');
  return absent_figure(label, "not known: " + words);
}

MainFigure unknown_figure(std::string_view label, const ShownTarget& target, FactId source) {
  if (target.has_ended()) return absent_figure(label, "was not known");
  if (!target.identity->pid) return absent_figure(label, "not in a GC log");
  for (const SourceOutcome& outcome : target.collected->sources) {
    if (outcome.fact == source) return absent_figure(label, outcome.state.reason);
  }
  return absent_figure(label, "its collector is off");
}

MainFigure unknown_gc_figure(std::string_view label, const ShownTarget& target) {
  const Figures& figures = *target.figures;
  if (figures.pauses && figures.pauses->count == 0)
    return absent_figure(label, target.in_tense("no collection yet", "it never collected"));
  if (target.has_ended()) return absent_figure(label, "was not known");
  if (!figures.pause_stream) return absent_figure(label, figures.pause_stream.problem().reason);
  const auto& blind = figures.pause_stream->blind;
  return absent_figure(label, blind ? blind->reason : Reason::kFirstSample);
}

// Its brief form is "8 of 128 MiB" where the two have one unit.
MainFigure size_figure(std::string_view label, double used, std::optional<double> limit,
                       std::optional<Severity> lit) {
  const std::string value = bytes_text(used);
  if (!limit) return {label, value, "no limit known", value, lit};
  const std::string note = "of " + bytes_text(limit);
  const std::size_t unit = value.find(' ');
  return {label, value, note,
          value.substr(0, note.ends_with(value.substr(unit)) ? unit : value.size()) + ' ' + note, lit};
}

MainFigure throttling_figure(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  const auto ratio = figures.throttling ? figures.throttling->ratio : std::nullopt;
  if (!ratio) return unknown_figure("Throttled", target, &Facts::limits);
  if (*ratio == 0 && !figures.cpu_limits.quota)
    return {"Throttled", "No", target.in_tense("it has no CPU quota", "it had no CPU quota")};
  return {"Throttled", percent_text(ratio), "of quota periods in " + last_gauge_window(target), "",
          target.severity_on(Topic::kThrottling)};
}

MainFigure waiting_figure(const ShownTarget& target) {
  const auto& threads = target.figures->threads;
  if (!threads || !threads->waiting_for_cpu)
    return unknown_figure("Waiting for CPU", target, &Facts::threads);
  return {"Waiting for CPU", cores_text(threads->waiting_for_cpu),
          "threads, over " + last_gauge_window(target), "", target.severity_on(Topic::kContention)};
}

MainFigure longest_pause_figure(const ShownTarget& target) {
  const auto& pauses = target.figures->pauses;
  if (!pauses || !pauses->longest_seconds) return unknown_gc_figure("Longest pause", target);
  return {"Longest pause", pauses->longest_seconds == 0 ? "None" : duration_text(pauses->longest_seconds),
          "in " + last_window(target, "minute"), "", target.severity_on(Topic::kLongestPause)};
}

}  // namespace

MainFigure cpu_figure(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  if (!figures.cpu) return unknown_figure("CPU", target, &Facts::process);
  const std::string used = cores_text(figures.cpu->usage_cores);
  const std::string window = ", over " + last_gauge_window(target);
  if (!figures.entitlement) return {"CPU", used, "cores of an unknown limit" + window, used};
  const std::string limit = fmt::format("of {:.4g}", figures.entitlement->cores);
  return {"CPU", used, fmt::format("{} cores ({}){}", limit, figures.entitlement->limit, window),
          used + ' ' + limit, target.severity_on(Topic::kCpu)};
}

// The findings quote the same share, where there is one.
MainFigure pause_share_figure(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  const auto share_of = [&](double ratio, const std::string& note) -> MainFigure {
    return {"Time in pauses", percent_text(ratio), note, percent_text(ratio),
            target.severity_on(Topic::kPauseShare)};
  };
  if (figures.pause_burden) return share_of(figures.pause_burden->paused, "of " + last_gauge_window(target));
  if (!figures.pauses || !figures.pauses->time_ratio) return unknown_gc_figure("Time in pauses", target);
  return share_of(*figures.pauses->time_ratio, "over " + last_window(target, "10 pauses"));
}

MainFigure heap_figure(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  const auto lit = target.severity_on(Topic::kHeap);
  if (figures.heap.used) return size_figure("Heap", *figures.heap.used, figures.heap.max, lit);
  if (!figures.pauses || !figures.pauses->heap_after) return unknown_gc_figure("Heap", target);
  return size_figure("Heap after GC", *figures.pauses->heap_after, figures.heap.max, lit);
}

// A cgroup without a limit is often a whole session's, and says little of this process.
MainFigure memory_figure(const ShownTarget& target) {
  const auto& memory = target.figures->memory;
  const auto lit = target.severity_on(Topic::kMemory);
  if (memory && memory->container && memory->container->limit)
    return size_figure("Container memory", memory->container->working_set, memory->container->limit, lit);
  return memory && memory->process ? size_figure("Memory", memory->process->anonymous, std::nullopt, lit)
                                   : unknown_figure("Memory", target, &Facts::resources);
}

std::vector<MainFigure> main_figures(const ShownTarget& target) {
  std::vector<MainFigure> figures{cpu_figure(target),           throttling_figure(target),
                                  waiting_figure(target),       pause_share_figure(target),
                                  longest_pause_figure(target), heap_figure(target),
                                  memory_figure(target)};
  if (const auto& stalls = target.figures->stalls; stalls && !stalls->kinds.empty() && stalls->recent) {
    figures.push_back({"Stalled", percent_text(stalls->recent->stalled_ratio),
                       "of " + last_window(target, "minute"), "", target.severity_on(Topic::kStalls)});
  }
  return figures;
}

std::string uptime_text(const Figures& figures) {
  return figures.life.uptime ? rough_duration_text(to_seconds(*figures.life.uptime)) : "";
}

}  // namespace jvmpulse
