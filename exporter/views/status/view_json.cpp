#include "exporter/views/status/view_json.h"

#include <algorithm>

#include "exporter/views/status/status_json.h"
#include "exporter/views/wording/fleet_view.h"
#include "exporter/views/wording/main_figures.h"
#include "exporter/views/wording/target_view.h"
#include "findings/rule.h"

namespace jvmpulse {
namespace {

// The view of the page that shows what is behind a finding; empty if the charts are all that there is.
std::string_view view_behind(const Rule& rule) {
  const auto is_about = [&](Topic topic) { return std::ranges::count(rule.topics, topic) > 0; };
  if (rule.looks == Looks::kAtProfile) return "profile";
  if (rule.looks == Looks::kAtStacks || rule.resource == Resource::kThreads) return "threads";
  if (is_about(Topic::kHeap) || is_about(Topic::kMemory) || (rule.resource && is_in_bytes(*rule.resource)))
    return "memory";
  return is_about(Topic::kCpu) ? "profile" : "";
}

// `finding` is what its headline speaks of, as an address names it.
StatusJson fleet_entry_json(const ShownTarget& target) {
  const std::vector<Finding> findings = target.findings();
  const Finding worst = findings.empty() ? Finding() : findings.front();
  const bool is_of_exit = target.has_ended() || target.standing() == Standing::kDied;
  return {{"name", target.identity->name},
          {"state", name_of(target.standing())},
          {"finding", json_text(is_of_exit ? "exit" : worst.name)},
          {"subject", json_text(is_of_exit && !target.has_ended() ? "" : worst.subject)}};
}

StatusJson main_figure_json(const MainFigure& figure) {
  return {{"label", figure.label},
          {"value", figure.value},
          {"note", figure.note},
          {"lit", figure.lit.has_value()},
          {"severity", json_text(figure.lit ? name_of(*figure.lit) : "")}};
}

StatusJson source_view_json(const SourceView& source) {
  return {{"title", source.title},
          {"state", source.state},
          {"summary", source.summary},
          {"detail", json_text(source.detail)},
          {"remedy", json_text(source.remedy)}};
}

}  // namespace

StatusJson views_behind_json() {
  StatusJson views{{"out_of_memory", "memory"},
                   {name_of(ExitReason::kOomKill), "memory"},
                   {name_of(ExitReason::kOutOfMemoryError), "memory"}};
  for (const Rule& rule : all_rules()) {
    if (const std::string_view view = view_behind(rule); !view.empty()) views[std::string(rule.name)] = view;
  }
  return views;
}

StatusJson fleet_view_json(const Snapshot& snapshot, const std::vector<ShownTarget>& targets,
                           std::string_view search) {
  const std::optional<SourceView> record = record_problem(snapshot.machine);
  return {{"machine", machine_line(snapshot)},
          {"search", search},
          {"behind", views_behind_json()},
          {"record", record ? source_view_json(*record) : StatusJson()},
          {"entries", json_array_of(targets, fleet_entry_json)},
          {"table", table_json(fleet_table(targets))}};
}

StatusJson target_view_json(const Snapshot& snapshot, const ShownTarget& target) {
  std::vector<SourceView> sources;
  if (!target.has_ended()) sources = source_views(*target.collected);
  for (SourceView& source : source_views(snapshot.machine)) {
    if (!source.remedy.empty()) sources.push_back(std::move(source));
  }
  const auto latest = target.latest_exit();
  const VerdictView verdict = verdict_of(target);
  return {{"title", target.title()},
          {"description", description_of(target)},
          {"state", name_of(target.standing())},
          {"has_died", target.has_died_lately()},
          {"exit", latest ? exit_json(latest->exit) : StatusJson()},
          {"verdict", {{"title", json_text(verdict.title)}, {"sentences", verdict.sentences}}},
          {"findings", json_array_of(target.findings(), finding_json)},
          {"restart", json_text(restart_note(target))},
          {"figures", json_array_of(main_figures(target), main_figure_json)},
          {"tables", json_array_of(tables_of(target), table_json)},
          {"notes", notes_on(target)},
          {"sources", json_array_of(sources, source_view_json)},
          {"why_no_pauses", why_no_pauses(*target.figures)}};
}

}  // namespace jvmpulse
