#include "exporter/views/status/view_json.h"

#include "exporter/views/status/status_json.h"
#include "exporter/views/wording/fleet_view.h"
#include "exporter/views/wording/main_figures.h"
#include "exporter/views/wording/target_view.h"

namespace jvmpulse {
namespace {

StatusJson fleet_entry_json(const ShownTarget& target) {
  return {{"name", target.identity->name}, {"state", name_of(target.standing())}};
}

StatusJson main_figure_json(const MainFigure& figure) {
  return {{"label", figure.label}, {"value", figure.value}, {"note", figure.note}, {"lit", figure.lit}};
}

StatusJson source_view_json(const SourceView& source) {
  return {{"title", source.title},
          {"state", source.state},
          {"summary", source.summary},
          {"detail", json_text(source.detail)},
          {"remedy", json_text(source.remedy)}};
}

}  // namespace

StatusJson fleet_view_json(const Snapshot& snapshot, const std::vector<ShownTarget>& targets) {
  return {{"machine", machine_line(snapshot)},
          {"entries", json_array_of(targets, fleet_entry_json)},
          {"table", table_json(fleet_table(targets))}};
}

StatusJson target_view_json(const Snapshot& snapshot, const ShownTarget& target) {
  std::vector<SourceView> sources;
  if (!target.has_ended()) sources = source_views(*target.collected);
  for (SourceView& source : source_views(snapshot.machine)) {
    if (!source.remedy.empty()) sources.push_back(std::move(source));
  }
  const VerdictView verdict = verdict_of(target);
  return {{"title", target.title()},
          {"description", description_of(target)},
          {"state", name_of(target.standing())},
          {"verdict", {{"title", json_text(verdict.title)}, {"sentences", verdict.sentences}}},
          {"findings", json_array_of(target.figures->findings, finding_json)},
          {"restart", json_text(restart_note(target))},
          {"figures", json_array_of(main_figures(target), main_figure_json)},
          {"tables", json_array_of(tables_of(target), table_json)},
          {"notes", notes_on(target)},
          {"sources", json_array_of(sources, source_view_json)},
          {"why_no_pauses", why_no_pauses(*target.figures)}};
}

}  // namespace jvmpulse
