#include "exporter/views/check/check_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/format.h"
#include "exporter/sampling/change_log.h"
#include "exporter/views/check/blind_spot.h"
#include "exporter/views/check/source_listing.h"
#include "exporter/views/check/target_summary.h"
#include "exporter/views/text/severity_json.h"

namespace jvmpulse {
namespace {

bool is_process(const TargetSnapshot& target) { return target.identity.pid.has_value(); }

bool is_partly_unchecked(const TargetSnapshot& target) {
  return is_present(target) && target.collected.figures.verdict != Verdict::kClear;
}

// Empty if no process is missing.
std::string missing_processes(const Snapshot& snapshot, Config config) {
  if (!any_target(snapshot, is_process)) return describe_wanted(config);
  for (const TargetSnapshot& target : snapshot.targets) std::erase(config.pids, target.identity.pid);
  config.matches.clear();
  return config.pids.empty() ? "" : describe_wanted(config);
}

void write_results(const Snapshot& snapshot, const Config& config, Watcher watcher, const TextWriter& out) {
  if (has_problem(snapshot.machine)) {
    out.line();
    out.line("This machine");
    list_sources(snapshot.machine, out);
  }
  for (const TargetSnapshot& target : snapshot.targets) {
    out.line();
    summarize_target(target, out);
  }
  for (const auto& ended : snapshot.ended) {
    if (!has_just_ended(*ended, snapshot, watcher)) continue;
    const std::string when =
        watcher == Watcher::kCommand
            ? "meanwhile"
            : rough_duration_text(to_seconds(snapshot.taken_at - ended->exit.at)) + " ago";
    out.line();
    out.line(fmt::format("{} ended {}. {}. {}", ended->identity.name, when, title_of(ended->exit.reason),
                         ended->exit.evidence));
  }
  if (is_discovery_blocked(snapshot)) return;  // What is missing is unknown, and another look might hang.
  // A server must not wait for a disk while it answers.
  if (watcher == Watcher::kCommand) list_unusable_logs(config.settings.gc_logs, snapshot, out);
  if (const std::string missing = missing_processes(snapshot, config); !missing.empty()) {
    const BlindSpot blind_spot = find_blind_spot(config.procfs);
    out.line();
    out.line(fmt::format("Did not find {} in {}.", missing, config.procfs));
    out.line("  ", blind_spot.cause);
    out.line("  Fix: ", blind_spot.remedy);
  }
}

std::string verdict_on(const Snapshot& snapshot) {
  const auto targets = std::count_if(snapshot.targets.begin(), snapshot.targets.end(), is_present);
  std::size_t findings = 0;
  for (const TargetSnapshot& target : snapshot.targets) findings += target.collected.figures.findings.size();
  if (targets == 0)
    return is_discovery_blocked(snapshot) ? "The search for targets did not finish." : "No target.";
  const std::string all = counted(targets, "target");
  if (findings > 0) return fmt::format("{}, {}.", all, counted(findings, "finding"));
  if (any_target(snapshot, has_check_to_wait_for))
    return all + ". It is too early to say: sample for longer, with --duration.";
  return all + (any_target(snapshot, is_partly_unchecked) ? ", not fully checked." : ", no findings.");
}

}  // namespace

CheckReport check_report(const Snapshot& snapshot, const Config& config, Watcher watcher,
                         std::optional<std::size_t> columns) {
  std::ostringstream text;
  const TextWriter out(text, columns);
  write_results(snapshot, config, watcher, out);
  out.line();
  out.line(verdict_on(snapshot));
  return {.text = text.str(),
          .worst = worst_severity(snapshot, watcher),
          .has_target = any_target(snapshot, is_present),
          .is_search_blocked = is_discovery_blocked(snapshot),
          .is_too_early = any_target(snapshot, has_check_to_wait_for)};
}

StatusJson check_report_json(const CheckReport& report) {
  return {{"text", report.text},
          {"worst", severity_json(report.worst)},
          {"has_target", report.has_target},
          {"search_blocked", report.is_search_blocked},
          {"too_early", report.is_too_early}};
}

CheckReport read_check_report(const StatusJson& json) {
  return {.text = json.at("text").get<std::string>(),
          .worst = read_severity(json.at("worst")),
          .has_target = json.at("has_target").get<bool>(),
          .is_search_blocked = json.at("search_blocked").get<bool>(),
          .is_too_early = json.at("too_early").get<bool>()};
}

}  // namespace jvmpulse
