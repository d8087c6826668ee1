// An application, or a part of it, that does not run.

#include <fmt/format.h>

#include "base/format.h"
#include "findings/rules.h"

namespace jvmpulse {
namespace {

// G1, ZGC and Shenandoah have polled inside counted loops since JDK 10.
std::string safepoint_remedy(const JvmDescription& jvm) {
  if (jvm.gc.has_fixed_generations() || jvm.version.starts_with("1.") || jvm.version.starts_with("8")) {
    return "Add -XX:+UseCountedLoopSafepoints to the JVM's options: without it, a long loop over an int "
           "holds up "
           "every other thread.";
  }
  return "Add -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=200 to the JVM's options, and it names the "
         "thread "
         "that is late. Look for a huge array copy, or a mapped file on a slow disk.";
}

}  // namespace

std::optional<Diagnosis> diagnose_frozen(const Figures& figures) {
  if (!figures.stops || !figures.stops->stop) return std::nullopt;
  const auto [cause, seconds] = *figures.stops->stop;
  // A tracer such as strace stops a process again and again, and pauses of a second are not rare.
  const bool is_deliberate = cause == StopCause::kSignal || cause == StopCause::kFreezer;
  if (seconds < (is_deliberate ? 0.9 : 1.9)) return std::nullopt;
  const std::string so_far = time_span(seconds);
  switch (cause) {
    case StopCause::kSignal:
      return Diagnosis{
          fmt::format("A signal such as SIGSTOP has stopped the process for at least {}.", so_far),
          "Resume it with kill -CONT PID."};
    case StopCause::kDebugger:
      return Diagnosis{fmt::format("A debugger has held the process for at least {}.", so_far),
                       "End the debugger, which TracerPid in /proc/PID/status names."};
    case StopCause::kFreezer:
      return Diagnosis{
          fmt::format("Its cgroup has been frozen for at least {}.", so_far),
          "Thaw the cgroup that /proc/PID/cgroup names, as with docker unpause or systemctl thaw."};
    case StopCause::kGcPause:
      return Diagnosis{
          fmt::format("A GC pause has lasted {} and has not ended.", so_far),
          figures.throttling && figures.throttling->ratio >= kLeastThrottledShare
              ? "Raise the CPU limit: the quota holds the collector back."
              : "Take it out of service until the pause ends. If top -H -p PID shows its GC threads "
                "at rest, it waits for swap or a disk."};
    case StopCause::kSafepoint:
      break;
  }
  return Diagnosis{
      fmt::format("A safepoint has held the application's threads for at least {}.", so_far),
      "Find the one thread that runs with top -H -p PID. \"VM Thread\" is at work on something like a "
      "heap dump; any other keeps the rest waiting. A thread dump would hang too."};
}

std::optional<Diagnosis> diagnose_slow_safepoints(const Figures& figures) {
  constexpr double kLongSync = 0.5;
  constexpr double kNoticeableSync = 0.05;
  constexpr double kLeastSyncShare = 0.05;
  if (!figures.stops || !figures.stops->stopped_time) return std::nullopt;
  const StoppedTime& stopped = *figures.stops->stopped_time;
  if (stopped.longest_sync_seconds < kLongSync) {
    if (stopped.longest_sync_seconds < kNoticeableSync || stopped.sync_ratio < kLeastSyncShare)
      return std::nullopt;
    if (diagnose_throttling(figures) || diagnose_contention(figures)) return std::nullopt;
  }
  // A thread that has no CPU is late through no fault of its own.
  if (figures.throttling && figures.throttling->ratio >= 0.5) return std::nullopt;
  return Diagnosis{
      fmt::format("Threads stood still for at least {} while one of them had yet to reach a safepoint. "
                  "Such waits took {:.0f}% of the last minute, and no GC pause includes them.",
                  time_span(stopped.longest_sync_seconds), 100 * stopped.sync_ratio),
      safepoint_remedy(figures.jvm)};
}

std::optional<Diagnosis> diagnose_stuck_pool(const Figures& figures) {
  if (!figures.stops || !figures.stops->stuck_pool) return std::nullopt;
  const StuckPool& pool = *figures.stops->stuck_pool;
  if (pool.peer.empty() && diagnose_saturated_pool(figures)) return std::nullopt;  // that one knows more
  std::string evidence = fmt::format("{} of the {} threads of \"{}\" have not run for at least {}.",
                                     pool.still, pool.threads, pool.name, time_span(pool.seconds));
  if (pool.grew_from) evidence += fmt::format(" The pool has just grown from about {}.", *pool.grew_from);
  if (!pool.peer.empty()) {
    evidence += fmt::format(" {} wait on sockets, and the JVM has {} to {}.", pool.on_sockets,
                            counted(pool.peer_connections, "connection"), pool.peer);
  }
  if (pool.unread_requests > 0) {
    evidence += fmt::format(" Requests lie unread on {}.", counted(pool.unread_requests, "connection"));
  }
  return Diagnosis{
      std::move(evidence),
      pool.peer.empty()
          ? "Take a thread dump (jcmd PID Thread.print) to see what they all wait for."
          : fmt::format("Look at the service at {}. A thread dump (jcmd PID Thread.print) shows the "
                        "call that needs a timeout.",
                        pool.peer)};
}

std::optional<Diagnosis> diagnose_accept_queue(const Figures& figures) {
  constexpr int kFewestConnections = 5;
  if (!figures.stops || !figures.stops->accept_backlog || figures.stops->stop) return std::nullopt;
  const AcceptBacklog& queue = *figures.stops->accept_backlog;
  if (queue.connections < kFewestConnections || 2 * queue.connections < queue.most_connections)
    return std::nullopt;
  return Diagnosis{
      fmt::format("{} connections wait to be accepted on port {}, and the queue has not been empty "
                  "for {}.",
                  queue.connections, queue.port, time_span(queue.seconds)),
      "The server has no worker or connection to spare. Take a thread dump (jcmd PID Thread.print) to "
      "see what holds them."};
}

std::optional<Diagnosis> diagnose_disk_wait(const Figures& figures) {
  if (!figures.stops || !figures.stops->disk_wait) return std::nullopt;
  const DiskWait& wait = *figures.stops->disk_wait;
  return Diagnosis{
      fmt::format("At least {} cannot be woken. One of \"{}\" has waited in the kernel{} for {}.",
                  counted(wait.threads, "thread"), wait.pool,
                  wait.kernel_function.empty() ? "" : " (" + wait.kernel_function + ")",
                  time_span(wait.longest_seconds)),
      "Find the disk or network mount that does not answer, among the files in ls -l /proc/PID/fd. "
      "A restart may hang until it does."};
}

}  // namespace jvmpulse
