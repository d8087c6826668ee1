// A service that keeps ending.

#include <fmt/format.h>

#include "base/format.h"
#include "findings/families.h"

namespace jvmpulse {
namespace {

constexpr Check kRestartsCheck{"restarts", "restarts"};

constexpr Nanos kRestartWindow = std::chrono::minutes(15);

const char* remedy_for_exits(ExitReason reason) {
  switch (reason) {
    case ExitReason::kOomKill:
      return "Raise the container's memory limit, or lower -Xmx so that the heap and all beside it fit.";
    case ExitReason::kOutOfMemoryError:
      return "Raise the limit that it ran into to gain time. If that is the heap, raise -Xmx and add "
             "-XX:+HeapDumpOnOutOfMemoryError to see what fills it.";
    case ExitReason::kCrash:
      return "Read its newest hs_err_pid file, which names the frame that crashed.";
    case ExitReason::kKilled:
    case ExitReason::kOrderly:
      return "Unless it is meant to be short-lived, find what stops it. A failing liveness probe is the "
             "usual cause.";
    case ExitReason::kUnknown:
      break;
  }
  return "Read the end of its previous output, as with kubectl logs --previous or journalctl.";
}

Answer judge_restart_loop(const Facts& /*facts*/, const Figures& figures) {
  int exits = 0;
  int failures = 0;
  const TargetExit* shown = nullptr;  // the newest that failed, or else the newest
  for (const auto& [exit, ago] : figures.life.earlier_exits) {
    if (ago > kRestartWindow) break;
    const bool failed = is_failure(exit.reason);
    if (++exits == 1 || (failed && failures == 0)) shown = &exit;
    failures += failed ? 1 : 0;
  }
  // Two restarts without a sign of failure may be a deployment and its rollback.
  if (shown == nullptr || (failures < 2 && exits < 3)) return Answer::clear();
  const std::string lifetime = shown->lifetime ? ", after " + time_span(to_seconds(*shown->lifetime)) : "";
  const std::string evidence = shown->evidence.empty() ? "" : ' ' + shown->evidence;
  return Diagnosis{
      fmt::format("It has ended {} times in the last {}. {}{}.{}", exits,
                  time_span(to_seconds(kRestartWindow)), title_of(shown->reason), lifetime, evidence),
      remedy_for_exits(shown->reason)};
}

}  // namespace

std::vector<Rule> restarts_rules() {
  return {
      {.name = "restart_loop",
       .title = "It keeps ending and starting again",
       .severity = Severity::kCritical,
       .check = kRestartsCheck,
       .meaning = "Within 15 minutes it has failed twice, or was restarted three times. The runs of a job, a "
                  "probe or a tool count only if they crash or run out of memory.",
       .advice = "Follow the reason of its exits.",
       .needs = {&Figures::life},
       .judge = judge_restart_loop,
       .timing = Timing::kAtOnce},
  };
}

}  // namespace jvmpulse
