#include "exporter/views/wording/target_view.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/format.h"
#include "base/text.h"
#include "exporter/views/wording/main_figures.h"
#include "exporter/views/wording/source_entries.h"
#include "exporter/views/wording/target_tables.h"

namespace jvmpulse {
namespace {

std::string checked_sentence(const std::vector<CheckOutcome>& checks) {
  std::vector<std::string> topics;
  for (const CheckOutcome& outcome : checks) {
    if (!outcome.problem) topics.emplace_back(outcome.check.topic);
  }
  return topics.empty() ? "" : fmt::format("Checked: {}.", joined(topics, "; "));
}

// One for each reason.
std::vector<std::string> unchecked_sentences(const std::vector<CheckOutcome>& checks) {
  std::map<std::pair<std::string_view, Reason>, std::vector<std::string>> topics;
  for (const CheckOutcome& outcome : checks) {
    if (!outcome.problem) continue;
    const std::string_view opening = outcome.is_switched_off() ? "Switched off"
                                     : outcome.is_too_early()  ? "Too early for"
                                                               : "Not checked";
    topics[{opening, outcome.problem->reason}].emplace_back(outcome.check.topic);
  }
  std::vector<std::string> sentences;
  sentences.reserve(topics.size());
  for (const auto& [why, list] : topics)
    sentences.push_back(fmt::format("{}: {}. {}", why.first, joined(list, "; "), describe(why.second).cause));
  return sentences;
}

std::string memory_note(const MemoryFigures& memory, const ShownTarget& target) {
  if (!memory.process || !memory.outside_heap) return "";
  const char* is = target.in_tense("is", "was");
  const double swapped = memory.process->swapped;
  return fmt::format("The process {} {}, of which about {} {} not heap{}.", target.in_tense("holds", "held"),
                     bytes_text(memory.process->anonymous), bytes_text(memory.outside_heap), is,
                     swapped > 0 ? fmt::format("; {} {} swapped out", bytes_text(swapped), is) : "");
}

std::string lock_note(const std::optional<LockFigures>& locks, const ShownTarget& target) {
  if (!locks || !locks->most_contended) return "";
  const ContendedLock& lock = *locks->most_contended;
  return fmt::format(
      "The most contended lock{} {} {} waiting{}.", lock.type.empty() ? "" : ", a " + lock.type + ",",
      target.in_tense("has", "had"), counted(static_cast<std::uint64_t>(lock.waiters), "thread"),
      lock.holder ? target.in_tense(", and is held by ", ", and was held by ") + lock.holder->name : "");
}

std::string ergonomics_note(const HotSpotFigures& vm, const ShownTarget& target) {
  if (!vm.processors) return "";
  std::vector<std::string> flags;
  for (const char* name : {"ParallelGCThreads", "ConcGCThreads"}) {
    if (const auto value = vm.flags.number(name)) flags.push_back(fmt::format("-XX:{}={:.0f}", name, *value));
  }
  return joined({target.in_tense("The JVM counts ", "The JVM counted ") +
                     counted(static_cast<std::uint64_t>(*vm.processors), "processor"),
                 joined(flags, " ")},
                target.in_tense(", and runs with ", ", and ran with ")) +
         '.';
}

std::string next_collection_note(const ShownTarget& target) {
  const auto seconds = target.figures->heap_outlook.next_collection_seconds;
  if (!seconds || target.has_ended()) return "";
  return "The next collection is due " +
         (*seconds < 1 ? "now." : "in about " + rough_duration_text(seconds) + '.');
}

SourceView source_view(const SourceEntry& entry) {
  const State& state = entry.state;
  const std::string title =
      entry.of_collectors ? "finer figures" : fmt::format("{}", fmt::join(entry.subjects, ", "));
  if (state.availability() == Availability::kOk) return {title, "ok", printable(state.detail)};
  return {title,
          state.availability() == Availability::kFailed ? "failed"
          : state.remedy().empty()                      ? "absent"
                                                        : "mendable",
          std::string(describe(state.reason).cause), printable(state.detail), printable(state.remedy())};
}

}  // namespace

std::string severity_and_subject(const Finding& finding) {
  return joined({std::string(name_of(finding.severity)), finding.subject}, ": ");
}

std::string description_of(const ShownTarget& target) {
  const JvmDescription& jvm = target.figures->jvm;
  const TargetLabels& labels = target.identity->labels;
  const std::string uptime = uptime_text(*target.figures);
  return joined({joined({labels.pod_namespace, labels.pod, labels.container}, "/"),
                 target.identity->pid ? fmt::format("pid {}", *target.identity->pid) : "a GC log only",
                 joined({jvm.vm, jvm.version}, " "), std::string(jvm.gc.name()),
                 uptime.empty() ? "" : (target.has_ended() ? "ran for " : "up ") + uptime});
}

VerdictView verdict_of(const ShownTarget& target) {
  if (target.has_ended())
    return {target.headline(),
            {target.last_end->exit.evidence, "The findings and figures below are its last while it worked."}};
  const Figures& figures = *target.figures;
  std::vector<std::string> sentences = unchecked_sentences(figures.checks);
  if (!figures.findings.empty()) {
    const auto is_missing = [](const CheckOutcome& outcome) {
      return outcome.problem && !outcome.is_switched_off();
    };
    return std::ranges::any_of(figures.checks, is_missing)
               ? VerdictView{"There may be more", std::move(sentences)}
               : VerdictView{};
  }
  const std::string title =
      fmt::format("{}{}", checkup_title(figures), target.has_died_lately() ? " since its restart" : "");
  if (!figures.verdict) return {title, {"The checkup collector is off, so there can be no all-clear."}};
  if (std::string checked = checked_sentence(figures.checks); !checked.empty())
    sentences.push_back(std::move(checked));
  return {title, std::move(sentences)};
}

std::string restart_note(const ShownTarget& target) {
  const auto latest = target.latest_exit();
  if (target.has_ended() || !latest) return "";
  const TargetExit& exit = latest->exit;
  std::vector<std::string> findings;
  if (target.last_end != nullptr) {
    for (const Finding& finding : target.last_end->last.findings)
      findings.push_back(std::string(finding.title) +
                         (finding.subject.empty() ? "" : " (" + finding.subject + ')'));
  }
  return joined({fmt::format("The JVM before this one ended {} ago. {}.",
                             rough_duration_text(to_seconds(latest->ago)), title_of(exit.reason)),
                 exit.evidence, findings.empty() ? "" : "Its last findings: " + joined(findings, "; ") + '.'},
                " ");
}

std::vector<std::string> notes_on(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  std::vector<std::string> notes{lock_note(figures.locks, target),
                                 figures.memory ? memory_note(*figures.memory, target) : "",
                                 next_collection_note(target), ergonomics_note(figures.hotspot, target)};
  std::erase(notes, "");
  return notes;
}

std::vector<Table> tables_of(const ShownTarget& target) {
  const Figures& figures = *target.figures;
  std::vector<Table> tables{pools_table(figures), threads_table(figures), resources_table(target),
                            pauses_table(target), sizing_table(figures)};
  if (target.has_ended()) {
    tables[0].title = "Its last thread pools";
    tables[1].title = "Its last busiest threads";
  }
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

std::vector<SourceView> source_views(const Collected& collected) {
  std::vector<SourceView> views;
  for (const SourceEntry& entry : source_entries(collected)) views.push_back(source_view(entry));
  return views;
}

std::optional<SourceView> record_problem(const Collected& machine) {
  for (const auto& [collector, state] : machine.outcomes) {
    const Availability availability = state.availability();
    if (collector != kRecordOutcome || availability == Availability::kOk ||
        availability == Availability::kWarmingUp)
      continue;
    SourceView view = source_view({.state = state});
    view.title = "The record is not being written";
    return view;
  }
  return std::nullopt;
}

std::string why_no_pauses(const Figures& figures) {
  const auto problem = figures.pause_stream ? figures.pause_stream->blind : figures.pause_stream.problem();
  return problem ? std::string(describe(problem->reason).cause) : "No pauses in this time.";
}

}  // namespace jvmpulse
