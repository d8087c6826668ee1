#include "exporter/views/wording/fleet_view.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/format.h"
#include "base/text.h"
#include "exporter/config/config.h"
#include "exporter/views/wording/main_figures.h"
#include "exporter/views/wording/target_tables.h"

namespace jvmpulse {
namespace {

// The time comes first, since a narrow terminal cuts the end.
Cell nearest_exhaustion(const ShownTarget& target) {
  const ResourceOutlook* nearest = nullptr;
  for (const ResourceOutlook& outlook : target.figures->resources.outlooks) {
    if (outlook.exhaustion &&
        (nearest == nullptr || outlook.exhaustion->seconds < nearest->exhaustion->seconds))
      nearest = &outlook;
  }
  if (nearest == nullptr) return {};
  return {fmt::format("in {}: {}", rough_duration_text(nearest->exhaustion->seconds),
                      title_of(nearest->resource)),
          std::nullopt, target.severity_on(nearest->resource)};
}

Cell fleet_cell(const MainFigure& figure) { return {figure.brief, std::nullopt, figure.lit}; }

std::vector<Cell> fleet_row(const ShownTarget& target) {
  if (target.has_ended()) return {target.title(), target.headline(), {}, {}, {}, {}, {}, {}};
  return {target.title(),
          target.headline(),
          nearest_exhaustion(target),
          fleet_cell(cpu_figure(target)),
          fleet_cell(pause_share_figure(target)),
          fleet_cell(heap_figure(target)),
          fleet_cell(memory_figure(target)),
          uptime_text(*target.figures)};
}

}  // namespace

Table fleet_table(const std::vector<ShownTarget>& targets) {
  Table table{"jvms",
              "All JVMs, worst first",
              {{"Service", Column::kName},
               {"State", Column::kWords},
               {"Runs out", Column::kWords},
               {"Cores"},
               {"GC"},
               {"Heap", Column::kNumber, true},
               {"Memory", Column::kNumber, true},
               {"Up", Column::kNumber, true}}};
  for (const ShownTarget& target : targets) table.rows.push_back(fleet_row(target));
  return without_unknown_columns(table);
}

std::string search_sentence(const Config& config) {
  if (config.watches_every_jvm() && config.excludes.empty())
    return "jvmpulse looks for every JVM that it can see.";
  std::vector<std::string> flags;
  flags.reserve(config.pids.size() + config.matches.size() + config.excludes.size());
  for (const int pid : config.pids) flags.push_back(fmt::format("`--target.pid={}`", pid));
  for (const Pattern& match : config.matches)
    flags.push_back(fmt::format("`--target.match={}`", printable(match->pattern())));
  for (const Pattern& match : config.excludes)
    flags.push_back(fmt::format("`--target.exclude={}`", printable(match->pattern())));
  return fmt::format("jvmpulse looks only for what these allow: {}.", joined(flags));
}

std::string machine_line(const Snapshot& snapshot) {
  constexpr double kLeastStealShown = 0.0005;
  const auto& machine = snapshot.machine.figures.machine;
  if (!machine || !machine->utilization_ratio) return JVMPULSE_VERSION;
  return joined(
      {JVMPULSE_VERSION,
       fmt::format("machine {} busy on {}", percent_text(machine->utilization_ratio),
                   counted(static_cast<std::uint64_t>(machine->cpus), "CPU")),
       machine->steal_ratio >= kLeastStealShown ? percent_text(machine->steal_ratio) + " stolen" : ""});
}

}  // namespace jvmpulse
