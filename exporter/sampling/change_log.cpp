#include "exporter/sampling/change_log.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "exporter/log.h"

namespace jvmpulse {
namespace {

constexpr Nanos kProblemForgottenAfter = std::chrono::minutes(10);

}  // namespace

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
  for (const TargetSnapshot& target : snapshot.targets) {
    const auto known = former.find(target.identity.name);
    if (known != former.end() && known->second.pid == target.identity.pid)
      targets_.insert(former.extract(known));
  }
  for (const auto& [name, known] : former) log_info(fmt::format("{}: no longer watched", name));

  note_problems("machine", snapshot.machine, snapshot.taken_at, machine_);
  for (const TargetSnapshot& target : snapshot.targets) {
    const auto [known, is_new] =
        targets_.try_emplace(target.identity.name, Known{.pid = target.identity.pid});
    if (is_new) {
      log_info(target.identity.name + (target.identity.pid
                                           ? fmt::format(": watching pid {}", *target.identity.pid)
                                           : ": watching a GC log"));
    }
    note_problems(target.identity.name, target.collected, snapshot.taken_at, known->second.told);
  }
  if (!std::exchange(said_waiting_, targets_.empty()) && targets_.empty()) {
    log_info(fmt::format("waiting for {} in {}; a sidecar sees one only with shareProcessNamespace",
                         describe_wanted(config), config.procfs));
  }
}

void ChangeLog::note_problems(const std::string& whose, const Collected& collected, Nanos now, Told& told) {
  for (const auto& [collector, state] : collected.outcomes) {
    const ReasonInfo& reason = describe(state.reason);
    const bool failed = reason.health == Health::kFailed;
    if (!failed && state.remedy().empty()) continue;
    const auto [last, is_new] = told.try_emplace(state.reason, now);
    if (now - std::exchange(last->second, now) < kProblemForgottenAfter && !is_new) continue;
    const std::string detail = state.detail.empty() ? "" : " (" + state.detail + ")";
    log_message(failed ? LogLevel::kWarn : LogLevel::kInfo,
                fmt::format("{}: {} is {}{}. {} {}", whose, collector, failed ? "failing" : "unavailable",
                            detail, reason.cause, state.remedy()));
  }
}

}  // namespace jvmpulse
