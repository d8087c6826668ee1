#include "exporter/sampling/change_log.h"

#include <fmt/core.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include "base/format.h"
#include "exporter/log.h"
#include "exporter/views/wording/target_view.h"

namespace jvmpulse {
namespace {

constexpr Nanos kProblemForgottenAfter = std::chrono::minutes(10);

std::vector<std::string> last_figures_of(const Figures& last) {
  std::vector<std::string> parts;
  if (last.heap.used && last.heap.max)
    parts.push_back(fmt::format("heap {}", share_in_mebibytes(*last.heap.used, *last.heap.max)));
  if (last.pauses && last.pauses->time_ratio)
    parts.push_back(fmt::format("{:.0f}% of the time in pauses", 100 * *last.pauses->time_ratio));
  if (last.cpu) parts.push_back(fmt::format("CPU {:.2f} cores", last.cpu->usage_cores));
  return parts;
}

}  // namespace

std::string describe_end(const EndedTarget& ended) {
  const TargetExit& exit = ended.exit;
  std::vector<std::string_view> findings;
  findings.reserve(ended.last.findings.size());
  for (const Finding& finding : ended.last.findings) findings.push_back(finding.name);
  const auto list = [](const auto& items) {
    return items.empty() ? "none" : fmt::format("{}", fmt::join(items, ", "));
  };
  return fmt::format("{}: no longer watched: pid {} ended{} ({}). {} Last findings: {}. Last figures: {}.",
                     ended.identity.name, ended.identity.pid.value_or(0),
                     exit.lifetime ? fmt::format(" after {:.0f} s", to_seconds(*exit.lifetime)) : "",
                     name_of(exit.reason), exit.evidence, list(findings), list(last_figures_of(ended.last)));
}

std::string describe_wanted(const Config& config) {
  std::vector<std::string> wanted;
  wanted.reserve(config.pids.size() + config.matches.size());
  for (const int pid : config.pids) wanted.push_back(fmt::format("pid {}", pid));
  for (const Pattern& match : config.matches) {
    wanted.push_back(fmt::format("a process that matches '{}'", match->pattern()));
  }
  return wanted.empty() ? "a JVM" : fmt::format("{}", fmt::join(wanted, " or "));
}

void ChangeLog::note(const Snapshot& snapshot, const Config& config) {
  auto former = std::exchange(targets_, {});
  for (const TargetSnapshot& target : snapshot.targets) targets_.insert(former.extract(target.identity.id));
  for (const auto& ended : snapshot.ended) {
    if (former.erase(ended->identity.id) == 0) continue;
    const bool is_usual = ended->exit.reason == ExitReason::kOrderly;
    log_message(is_usual ? LogLevel::kInfo : LogLevel::kWarn, describe_end(*ended));
  }
  for (const auto& [id, known] : former) log_info(fmt::format("{}: no longer watched", known.name));

  note_problems("machine", snapshot.machine, snapshot.taken_at, machine_);
  for (const TargetSnapshot& target : snapshot.targets) {
    const auto [known, is_new] =
        targets_.try_emplace(target.identity.id, Known{.name = target.identity.name});
    if (const auto name = std::exchange(known->second.name, target.identity.name);
        name != target.identity.name)
      log_info(fmt::format("{}: now named {}", name, target.identity.name));
    if (is_new) {
      log_info(target.identity.name + (target.identity.pid
                                           ? fmt::format(": watching pid {}", *target.identity.pid)
                                           : ": watching a GC log"));
    }
    note_problems(target.identity.name, target.collected, snapshot.taken_at, known->second.logged);
    note_findings(target.collected.figures.findings, known->second);
  }
  if (!std::exchange(said_waiting_, targets_.empty()) && targets_.empty()) {
    log_info(fmt::format("waiting for {} in {}; a sidecar sees one only with shareProcessNamespace",
                         describe_wanted(config), config.procfs));
  }
}

void ChangeLog::note_findings(const std::vector<Finding>& findings, Known& known) {
  const auto title = [&](const Finding& finding) {
    return fmt::format("{}: finding {} ({})", known.name, finding.name, severity_and_subject(finding));
  };
  for (const Finding& former : known.findings) {
    if (std::ranges::find(findings, former.name, &Finding::name) != findings.end()) continue;
    log_info(fmt::format("{} closed. Its last evidence: {}", title(former), former.evidence));
  }
  for (const Finding& finding : findings) {
    const auto former = std::ranges::find(known.findings, finding.name, &Finding::name);
    const bool is_new = former == known.findings.end();
    if (!is_new && former->severity == finding.severity && former->subject == finding.subject) continue;
    log_message(finding.severity == Severity::kInfo ? LogLevel::kInfo : LogLevel::kWarn,
                fmt::format("{} {}. {}. {} {}", title(finding), is_new ? "opened" : "changed", finding.title,
                            finding.evidence, finding.remedy));
  }
  known.findings = findings;
}

void ChangeLog::note_problems(const std::string& whose, const Collected& collected, Nanos now,
                              Logged& logged) {
  for (const auto& [collector, state] : collected.outcomes) {
    const ReasonInfo& reason = describe(state.reason);
    const bool failed = reason.availability == Availability::kFailed;
    const bool is_by_choice = state.reason == Reason::kMemoryNotRead;
    if (is_by_choice || (!failed && state.remedy().empty())) continue;
    const auto [last, is_new] = logged.try_emplace(state.reason, now);
    if (now - std::exchange(last->second, now) < kProblemForgottenAfter && !is_new) continue;
    const std::string detail = state.detail.empty() ? "" : " (" + state.detail + ")";
    log_message(failed ? LogLevel::kWarn : LogLevel::kInfo,
                fmt::format("{}: {} is {}{}. {} {}", whose, collector, failed ? "failing" : "unavailable",
                            detail, reason.cause, state.remedy()));
  }
}

void log_pauses(const Snapshot& snapshot) {
  if (!is_logged(LogLevel::kDebug)) return;
  for (const TargetSnapshot& target : snapshot.targets) {
    const auto& stream = target.collected.figures.pause_stream;
    if (!stream) continue;
    for (const StreamedPause& one : stream->pauses) {
      log_debug(fmt::format("{}: {} {} pause{} of {:.9f} s, from the {}", target.identity.name, one.count,
                            name_of(one.pause.kind), one.count == 1 ? "" : "s", one.pause.duration.count(),
                            one.is_logged ? "log" : "counters"));
    }
  }
}

}  // namespace jvmpulse
