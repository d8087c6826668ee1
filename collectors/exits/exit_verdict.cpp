#include "collectors/exits/exit_verdict.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <vector>

namespace jvmpulse {
namespace {

using OomVerdict = OomKillReader::Verdict;

constexpr int kStatusOfUncaughtException = 1;
constexpr int kStatusOfExitOnOutOfMemory = 3;

bool is_fault_signal(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE || signal == SIGABRT;
}

// A JVM that is asked to stop runs its hooks, and exits with 128 plus the signal.
bool is_status_of_stop_request(int code) {
  return code == 128 + SIGHUP || code == 128 + SIGINT || code == 128 + SIGTERM;
}

std::string signal_name(int signal) {
  const char* name = ::sigabbrev_np(signal);
  return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

class ExitCase {
 public:
  ExitCase(const ExitEvidence& evidence, const LastSigns& signs)
      : evidence_(evidence),
        signs_(signs),
        was_forced_to_collect_(evidence.counters && evidence.counters->was_forced_to_collect()),
        heap_was_full_(signs.heap_was_full || (evidence.counters && evidence.counters->heap_was_full())) {}

  ExitReason reason() const {
    if (evidence_.crash) {
      const bool on_purpose = evidence_.crash->kind == CrashReport::Kind::kOutOfMemoryError;
      return on_purpose ? ExitReason::kOutOfMemoryError : ExitReason::kCrash;
    }
    if (kernel_killed()) return ExitReason::kOomKill;
    if (evidence_.status) return reason_by_status(*evidence_.status);
    if (evidence_.perf_file == PerfFileFate::kLeftBehind) {
      const bool ends_on_it = evidence_.exits_on_out_of_memory || evidence_.runs_command_on_out_of_memory;
      return ends_on_it && ran_short() ? ExitReason::kOutOfMemoryError : ExitReason::kKilled;
    }
    if (evidence_.perf_file == PerfFileFate::kRemoved)
      return reported_out_of_memory() || heap_was_full_ ? ExitReason::kOutOfMemoryError
                                                        : ExitReason::kOrderly;
    const bool exited_for_it = evidence_.exits_on_out_of_memory && ran_short();
    return exited_for_it || reported_out_of_memory() ? ExitReason::kOutOfMemoryError : ExitReason::kUnknown;
  }

  std::string text() const {
    std::vector<std::string> sentences;
    const auto say_if = [&](bool holds, std::string sentence) {
      if (holds) sentences.push_back(std::move(sentence));
    };
    if (evidence_.crash)
      sentences.push_back(fmt::format("{} tells of {}.", evidence_.crash_path, summary_of(*evidence_.crash)));
    say_if(kernel_killed(),
           evidence_.oom_kill == OomVerdict::kKillInCgroup
               ? "The kernel counted an OOM kill in its cgroup as it ended."
               : "Its cgroup went with it, and the kernel counted an OOM kill in the one above.");
    say_if(evidence_.status || !evidence_.crash, manner());
    say_if(reason() == ExitReason::kKilled && evidence_.oom_kill == OomVerdict::kUnknown && may_be_sigkill(),
           "No count of OOM kills could be read, so the kernel may have done it.");
    say_if(evidence_.printed_out_of_memory || signs_.logged_out_of_memory,
           "It had just reported an OutOfMemoryError.");
    say_if(evidence_.dumped_heap, "It had just dumped its heap for an OutOfMemoryError.");
    say_if(heap_was_full_, "Its heap was full.");
    say_if(was_forced_to_collect_ && !heap_was_full_, "Lack of room had just forced a full collection.");
    return fmt::format("{}", fmt::join(sentences, " "));
  }

 private:
  bool may_be_sigkill() const {
    if (evidence_.status) return evidence_.status->signal == SIGKILL;
    return !evidence_.crash && evidence_.perf_file != PerfFileFate::kRemoved;
  }

  // The count does not name its victim, which may have been another process of the cgroup.
  bool kernel_killed() const {
    return may_be_sigkill() && (evidence_.oom_kill == OomVerdict::kKillInCgroup ||
                                evidence_.oom_kill == OomVerdict::kKillInParent);
  }

  bool reported_out_of_memory() const {
    return evidence_.dumped_heap || evidence_.printed_out_of_memory || signs_.logged_out_of_memory;
  }
  bool ran_short() const { return reported_out_of_memory() || heap_was_full_ || was_forced_to_collect_; }

  ExitReason reason_by_status(const ExitStatus& status) const {
    if (is_fault_signal(status.signal)) return ExitReason::kCrash;
    if (status.signal != 0) {
      const bool by_its_command = evidence_.runs_command_on_out_of_memory && ran_short();
      return by_its_command ? ExitReason::kOutOfMemoryError : ExitReason::kKilled;
    }
    return exited_for_lack_of_memory(status.code) ? ExitReason::kOutOfMemoryError : ExitReason::kOrderly;
  }

  bool exited_for_lack_of_memory(int code) const {
    if (is_status_of_stop_request(code)) return evidence_.runs_command_on_out_of_memory && ran_short();
    if (code == kStatusOfExitOnOutOfMemory && evidence_.exits_on_out_of_memory)
      return evidence_.perf_file != PerfFileFate::kRemoved || ran_short();
    // The stack that an uncaught error unwinds may take the leak with it, so the heap need not stay full.
    if (code == kStatusOfUncaughtException) return ran_short();
    return reported_out_of_memory() || (code != 0 && heap_was_full_);
  }

  std::string manner() const {
    if (const auto& status = evidence_.status) {
      if (status->signal != 0) return fmt::format("It was ended by {}.", signal_name(status->signal));
      if (is_status_of_stop_request(status->code))
        return fmt::format("It exited with status {}, as after {}.", status->code,
                           signal_name(status->code - 128));
      const bool by_option = status->code == kStatusOfExitOnOutOfMemory && evidence_.exits_on_out_of_memory;
      return fmt::format("It exited with status {}{}.", status->code,
                         by_option ? ", as -XX:+ExitOnOutOfMemoryError makes it do" : "");
    }
    if (evidence_.perf_file == PerfFileFate::kLeftBehind)
      return "It left its hsperfdata file behind, which a shutdown removes.";
    if (evidence_.perf_file == PerfFileFate::kRemoved)
      return "It removed its hsperfdata file, as a shutdown does.";
    return "Its exit status could not be read.";
  }

  const ExitEvidence& evidence_;
  const LastSigns& signs_;
  bool was_forced_to_collect_;
  bool heap_was_full_;
};

}  // namespace

TargetExit judge_exit(const ExitEvidence& evidence, const LastSigns& signs) {
  const ExitCase exit_case(evidence, signs);
  return {.reason = exit_case.reason(), .evidence = exit_case.text()};
}

}  // namespace jvmpulse
