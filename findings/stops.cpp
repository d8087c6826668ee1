// An application whose threads are all held up, or wait for a disk.

#include <fmt/format.h>

#include "base/format.h"
#include "findings/families.h"

namespace jvmpulse {
namespace {

constexpr Check kStopsCheck{"stops", "stops and disk waits"};
constexpr Check kSafepointsCheck{"safepoints", "safepoints"};

// G1, ZGC and Shenandoah have polled inside counted loops since JDK 10.
std::string safepoint_remedy(const Facts& facts, const JvmDescription& jvm) {
  const bool loops_do_not_poll =
      jvm.gc.has_fixed_generations() || jvm.version.starts_with("1.") || jvm.version.starts_with("8");
  if (loops_do_not_poll && !has_switch(facts, "UseCountedLoopSafepoints")) {
    return "Add -XX:+UseCountedLoopSafepoints to the JVM's options: without it, a long loop over an int "
           "holds up every other thread.";
  }
  return std::string(has_switch(facts, "SafepointTimeout")
                         ? "The JVM's output names the thread that is late."
                         : "Add -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=200 to the JVM's options, "
                           "and it names the thread that is late.") +
         " Look for a huge array copy, or a mapped file on a slow disk.";
}

Answer judge_frozen(const Facts& facts, const Figures& figures) {
  if (!figures.stops) return unknown_from(facts.waits);
  if (!figures.stops->stop) return Answer::clear();
  const auto [cause, seconds] = *figures.stops->stop;
  // A tracer such as strace stops a process again and again, and pauses of a second are not rare.
  const bool is_deliberate = cause == StopCause::kSignal || cause == StopCause::kFreezer;
  if (is_deliberate && seconds < 0.9) return Answer::unconfirmed();
  if (!is_deliberate && seconds < 1.9) return seconds < 0.9 ? Answer::clear() : Answer::unconfirmed();
  const std::string so_far = time_span(seconds);
  switch (cause) {
    case StopCause::kSignal:
      return Diagnosis{
          fmt::format("A signal such as SIGSTOP has stopped the process for at least {}.", so_far),
          "Resume it with `kill -CONT PID`."};
    case StopCause::kDebugger:
      return Diagnosis{fmt::format("A debugger has held the process for at least {}.", so_far),
                       "End the debugger, which `grep TracerPid /proc/PID/status` names."};
    case StopCause::kFreezer:
      return Diagnosis{fmt::format("Its cgroup has been frozen for at least {}.", so_far),
                       "Thaw its cgroup, as with docker unpause or systemctl thaw."};
    case StopCause::kGcPause:
      return Diagnosis{
          fmt::format("A GC pause has lasted {} and has not ended.", so_far),
          is_throttled(figures)
              ? "Raise the CPU limit: the quota holds the collector back."
              : "Take it out of service until the pause ends. If `top -H -p PID` shows its GC threads "
                "at rest, it waits for swap or a disk."};
    case StopCause::kSafepoint:
      break;
  }
  return Diagnosis{
      fmt::format("A safepoint has held the application's threads for at least {}.", so_far),
      "Find the one thread that runs with `top -H -p PID`. \"VM Thread\" is at work on something like a "
      "heap dump; any other keeps the rest waiting. `jvmpulse threads PID` shows where they stand."};
}

Answer judge_slow_safepoints(const Facts& facts, const Figures& figures) {
  constexpr double kLongSync = 0.5;
  constexpr double kNoticeableSync = 0.05;
  constexpr double kLeastSyncShare = 0.05;
  if (!figures.stops || !figures.stops->stopped_time) return unknown_from(facts.jvm_stats, facts.waits);
  const StoppedTime& stopped = *figures.stops->stopped_time;
  if (stopped.longest_sync_seconds < kLongSync) {
    if (stopped.longest_sync_seconds < kNoticeableSync || stopped.sync_ratio < kLeastSyncShare)
      return Answer::clear();
    if (is_throttled(figures) || is_contended(figures)) return Answer::clear();
  }
  // A thread that has no CPU is late through no fault of its own.
  if (figures.throttling && figures.throttling->ratio >= 0.5) return Answer::clear();
  return Diagnosis{
      fmt::format("Threads stood still for at least {} while one of them had yet to reach a safepoint. "
                  "Such waits took {:.0f}% of the last minute, and no GC pause includes them.",
                  time_span(stopped.longest_sync_seconds), 100 * stopped.sync_ratio),
      safepoint_remedy(facts, figures.jvm)};
}

Answer judge_threads_stuck_on_disk(const Facts& facts, const Figures& figures) {
  if (!figures.stops) return unknown_from(facts.waits);
  if (!figures.stops->disk_wait) return Answer::clear();
  const DiskWait& wait = *figures.stops->disk_wait;
  return Diagnosis{
      fmt::format("At least {} cannot be woken. One of \"{}\" has waited in the kernel{} for {}.",
                  counted(wait.threads, "thread"), wait.pool,
                  wait.kernel_function.empty() ? "" : " (" + wait.kernel_function + ")",
                  time_span(wait.longest_seconds)),
      "Find the disk or network mount that does not answer, among the files in `ls -l /proc/PID/fd`. "
      "A restart may hang until it does.",
      wait.pool};
}

}  // namespace

std::vector<Rule> stops_rules() {
  return {
      {.name = "frozen",
       .title = "The application is not running",
       .severity = Severity::kCritical,
       .check = kStopsCheck,
       .meaning =
           "A signal, a debugger or a frozen cgroup holds it, or a GC pause or safepoint has lasted 2 s.",
       .advice = "Resume it. If it is in a pause or safepoint, take it out of service.",
       .sources = {&Facts::waits},
       .needs = {&Figures::stops, &Figures::throttling},
       .judge = judge_frozen,
       .timing = Timing::kAtOnce},
      {.name = "threads_stuck_on_disk",
       .title = "Threads are stuck on a disk",
       .severity = Severity::kCritical,
       .check = kStopsCheck,
       .meaning = "A thread has been in uninterruptible sleep for 3 s. The subject is its pool.",
       .advice = "Find the disk or mount that does not answer.",
       .sources = {&Facts::waits},
       .needs = {&Figures::stops},
       .judge = judge_threads_stuck_on_disk},
      {.name = "slow_safepoints",
       .title = "All threads wait for one to reach a safepoint",
       .severity = Severity::kWarning,
       .check = kSafepointsCheck,
       .meaning = "In the last minute all threads waited 0.5 s for one, or such waits took 5% of the time. "
                  "No GC log counts this as a pause.",
       .advice = "Find the thread that is late: usually a long loop or a huge array copy.",
       .sources = {&Facts::waits, &Facts::jvm_stats, &Facts::options},
       .needs = {&Figures::stops, &Figures::jvm, &Figures::machine, &Figures::cpu, &Figures::cpu_limits,
                 &Figures::threads, &Figures::throttling},
       .judge = judge_slow_safepoints},
  };
}

}  // namespace jvmpulse
