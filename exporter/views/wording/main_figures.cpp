#include "exporter/views/wording/main_figures.h"

#include <fmt/format.h>

#include <optional>

#include "base/format.h"

namespace jvmpulse {
namespace {

MainFigure unknown_figure(std::string_view label) {
  return {label, std::string(kUnknownFigure), "not known", std::string(kUnknownFigure)};
}

// Its brief form is "8 of 128 MiB" where the two have one unit.
MainFigure size_figure(std::string_view label, double used, std::optional<double> limit, bool lit) {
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
  if (!ratio) return unknown_figure("Throttled");
  if (*ratio == 0 && !figures.cpu_limits.quota) return {"Throttled", "No", "it has no CPU quota"};
  return {"Throttled", percent_text(ratio), "of quota periods", "",
          target.has_finding_on(Topic::kThrottling)};
}

MainFigure waiting_figure(const ShownTarget& target) {
  const auto& threads = target.figures->threads;
  if (!threads || !threads->waiting_for_cpu) return unknown_figure("Waiting for CPU");
  return {"Waiting for CPU", cores_text(threads->waiting_for_cpu), "threads on average", "",
          target.has_finding_on(Topic::kContention)};
}

MainFigure longest_pause_figure(const ShownTarget& target) {
  const auto& pauses = target.figures->pauses;
  if (!pauses || !pauses->longest_seconds) return unknown_figure("Longest pause");
  return {"Longest pause", pauses->longest_seconds == 0 ? "None" : duration_text(pauses->longest_seconds),
          "in the last minute", "", target.has_finding_on(Topic::kLongestPause)};
}

}  // namespace

MainFigure cpu_figure(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  if (!figures.cpu) return unknown_figure("CPU");
  const std::string used = cores_text(figures.cpu->usage_cores);
  if (!figures.entitlement) return {"CPU", used, "cores, limit not known", used};
  const std::string limit = fmt::format("of {:.4g}", figures.entitlement->cores);
  return {"CPU", used, fmt::format("{} cores ({})", limit, figures.entitlement->limit), used + ' ' + limit,
          target.has_finding_on(Topic::kCpu)};
}

MainFigure pause_share_figure(const ShownTarget& target) {
  const auto& pauses = target.figures->pauses;
  if (!pauses || !pauses->time_ratio) return unknown_figure("Time in pauses");
  const std::string share = percent_text(pauses->time_ratio);
  return {"Time in pauses", share, "over the last 10 pauses", share,
          target.has_finding_on(Topic::kPauseShare)};
}

MainFigure heap_figure(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  const bool lit = target.has_finding_on(Topic::kHeap);
  if (figures.heap.used) return size_figure("Heap", *figures.heap.used, figures.heap.max, lit);
  if (!figures.pauses || !figures.pauses->heap_after) return unknown_figure("Heap");
  return size_figure("Heap after GC", *figures.pauses->heap_after, figures.heap.max, lit);
}

// A cgroup without a limit is often a whole session's, and says little of this process.
MainFigure memory_figure(const ShownTarget& target) {
  if (!target.figures->memory) return unknown_figure("Memory");
  const MemoryFigures& memory = *target.figures->memory;
  const bool lit = target.has_finding_on(Topic::kMemory);
  if (memory.container && memory.container->limit)
    return size_figure("Container memory", memory.container->working_set, memory.container->limit, lit);
  return memory.process ? size_figure("Memory", memory.process->anonymous, std::nullopt, lit)
                        : unknown_figure("Memory");
}

std::vector<MainFigure> main_figures(const ShownTarget& target) {
  std::vector<MainFigure> figures{cpu_figure(target),           throttling_figure(target),
                                  waiting_figure(target),       pause_share_figure(target),
                                  longest_pause_figure(target), heap_figure(target),
                                  memory_figure(target)};
  if (const auto& stalls = target.figures->stalls; stalls && !stalls->kinds.empty() && stalls->recent) {
    figures.push_back({"Stalled", percent_text(stalls->recent->stalled_ratio), "of the last minute", "",
                       target.has_finding_on(Topic::kStalls)});
  }
  return figures;
}

std::string uptime_text(const Figures& figures) {
  return figures.life.uptime ? rough_duration_text(to_seconds(*figures.life.uptime)) : "";
}

}  // namespace jvmpulse
