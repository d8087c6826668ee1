#include "exporter/views/wording/fleet_view.h"

#include <fmt/format.h>

#include "base/format.h"
#include "exporter/views/wording/main_figures.h"
#include "exporter/views/wording/target_tables.h"

namespace jvmpulse {
namespace {

Cell nearest_exhaustion(const ShownTarget& target) {
  const ResourceOutlook* nearest = nullptr;
  for (const ResourceOutlook& outlook : target.figures->resources.outlooks) {
    if (outlook.exhaustion &&
        (nearest == nullptr || outlook.exhaustion->seconds < nearest->exhaustion->seconds))
      nearest = &outlook;
  }
  if (nearest == nullptr) return {};
  return {
      fmt::format("{} in {}", title_of(nearest->resource), rough_duration_text(nearest->exhaustion->seconds)),
      std::nullopt, target.has_finding_on(nearest->resource)};
}

Cell fleet_cell(const MainFigure& figure) { return {figure.brief, std::nullopt, figure.lit}; }

std::vector<Cell> fleet_row(const ShownTarget& target) {
  if (target.has_ended()) return {target.title(), target.headline(), {}, {}, {}, {}, {}, {}};
  return {target.title(),
          target.headline(),
          fleet_cell(cpu_figure(target)),
          fleet_cell(pause_share_figure(target)),
          fleet_cell(heap_figure(target)),
          fleet_cell(memory_figure(target)),
          nearest_exhaustion(target),
          uptime_text(*target.figures)};
}

}  // namespace

Table fleet_table(const std::vector<ShownTarget>& targets) {
  Table table{"jvms",
              "All JVMs, worst first",
              {{"Service", Column::kName},
               {"State", Column::kWords},
               {"Cores"},
               {"GC"},
               {"Heap", Column::kNumber, true},
               {"Memory", Column::kNumber, true},
               {"Runs out", Column::kWords, true},
               {"Up", Column::kNumber, true}}};
  for (const ShownTarget& target : targets) table.rows.push_back(fleet_row(target));
  return without_unknown_columns(table);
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
