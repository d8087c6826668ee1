#include "collectors/exits/exit_verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <vector>

#include "collectors/heap/holder_words.h"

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

// Which of the JVM's own limits it had run into, by its state alone and by no text.
struct Shortage {
  bool any() const { return heap || forced_collection || metaspace || direct_memory || threads; }
  // These are no part of a healthy life, as a forced collection can be.
  bool is_grave() const { return heap || metaspace || direct_memory || threads; }

  bool heap = false;
  bool forced_collection = false;
  bool metaspace = false;
  bool direct_memory = false;
  bool threads = false;
};

Shortage shortage_of(const ExitEvidence& evidence, const LastSamples& samples, const Figures& last) {
  const auto& counters = evidence.counters;
  const auto is_heap_full = [](const Finding& finding) { return finding.name == "heap_full"; };
  const ResourceOutlook* direct = last.resources.find(Resource::kDirectMemory);
  return {.heap = std::any_of(last.findings.begin(), last.findings.end(), is_heap_full) ||
                  (counters && counters->heap_was_full()),
          .forced_collection = counters && counters->was_forced_to_collect(),
          .metaspace = counters && counters->metaspace_was_full(evidence.options.max_metaspace),
          // The JDK calls System.gc() before it refuses a buffer.
          .direct_memory = direct != nullptr && direct->utilization() >= 0.9 && counters &&
                           counters->last_cause == "System.gc()",
          .threads = samples.reached_thread_limit(counters ? &counters->stats : nullptr)};
}

class ExitCase {
 public:
  ExitCase(const ExitEvidence& evidence, const LastSamples& samples, const Figures& last)
      : evidence_(evidence),
        samples_(samples),
        last_(last),
        shortage_(shortage_of(evidence, samples, last)) {}

  ExitReason reason() const {
    if (evidence_.crash) {
      const bool on_purpose = evidence_.crash->kind == CrashReport::Kind::kOutOfMemoryError;
      return on_purpose ? ExitReason::kOutOfMemoryError : ExitReason::kCrash;
    }
    if (kernel_killed()) return ExitReason::kOomKill;
    const ExitReason reason =
        evidence_.status ? reason_by_status(*evidence_.status) : reason_without_status();
    const bool is_unexplained = reason == ExitReason::kKilled || reason == ExitReason::kUnknown;
    return is_unexplained && died_at_memory_limit() ? ExitReason::kOomKill : reason;
  }

  std::string text() const {
    std::vector<std::string> sentences;
    const auto say_if = [&](bool holds, std::string sentence) {
      if (holds) sentences.push_back(std::move(sentence));
    };
    if (evidence_.crash)
      sentences.push_back(fmt::format("{} reports {}.", evidence_.crash_path, summary_of(*evidence_.crash)));
    say_if(kernel_killed(), where_the_kill_was_counted());
    say_if(evidence_.status || !evidence_.crash, manner());
    const bool is_uncounted = may_be_sigkill() && evidence_.oom_kill == OomVerdict::kUnknown;
    const bool is_inferred = reason() == ExitReason::kOomKill &&
                             (is_uncounted || evidence_.oom_kill == OomVerdict::kKillOnMachine);
    if (const auto share = samples_.container_memory_share(); share && is_inferred)
      sentences.push_back(
          fmt::format("Its container had last held {:.0f}% of its memory limit.", 100 * *share));
    say_if(is_uncounted && is_inferred,
           "No count of OOM kills could be read, so the kill is inferred from that.");
    say_if(is_uncounted && reason() == ExitReason::kKilled,
           "No count of OOM kills could be read, so the kernel may have done it.");
    say_if(!evidence_.crash && reason() == ExitReason::kCrash && evidence_.output.crash_report,
           "It printed a crash report.");
    say_if(!evidence_.crash && aborted_for_lack_of_memory(),
           "It ran with -XX:+CrashOnOutOfMemoryError, which aborts it at the first such error.");
    say_if(reported_out_of_memory() || main_thread_ran_out(), "It had just reported an OutOfMemoryError.");
    say_if(evidence_.dumped_heap, "It had just dumped its heap for an OutOfMemoryError.");
    say_if(shortage_.heap, "Its heap was full.");
    say_if(shortage_.metaspace, "Its metaspace was full.");
    say_if(shortage_.direct_memory, "Its direct memory was full.");
    say_if(shortage_.threads, "It had reached its limit of threads.");
    say_if(shortage_.forced_collection && !shortage_.is_grave(),
           "Lack of room had just forced a full collection.");
    if (const auto culprit = holder_of_what_ran_out()) sentences.push_back(culprit->sentence);
    say_if(reason() == ExitReason::kUnknown && ran_short(),
           "Without its exit status, an OutOfMemoryError and a request to stop look alike.");
    return fmt::format("{}", fmt::join(sentences, " "));
  }

 private:
  std::optional<Culprit> holder_of_what_ran_out() const {
    const auto was_running_out = [&](Resource resource) {
      const ResourceOutlook* outlook = last_.resources.find(resource);
      return reason() == ExitReason::kOutOfMemoryError && !shortage_.heap && outlook != nullptr &&
             outlook->exhaustion && outlook->utilization() >= 0.9;
    };
    if (shortage_.metaspace || was_running_out(Resource::kMetaspace) ||
        was_running_out(Resource::kClassSpace))
      return culprit_of_classes(last_.leaks, std::nullopt);
    if (shortage_.direct_memory || was_running_out(Resource::kDirectMemory))
      return culprit_of_buffers(last_.leaks, std::nullopt);
    const bool heap_ran_out = reason() == ExitReason::kOutOfMemoryError && !shortage_.threads;
    const bool heap_filled_container = reason() == ExitReason::kOomKill && last_.leaks.leak;
    return shortage_.heap || heap_ran_out || heap_filled_container ? culprit_of_full_heap(last_)
                                                                   : std::nullopt;
  }

  bool may_be_sigkill() const {
    if (evidence_.status) return evidence_.status->signal == SIGKILL;
    return !evidence_.crash && evidence_.perf_file != PerfFileFate::kRemoved;
  }

  // A count does not name its victim, which may have been another process.
  bool kernel_killed() const {
    return may_be_sigkill() && evidence_.oom_kill != OomVerdict::kUnknown &&
           evidence_.oom_kill != OomVerdict::kNoKill;
  }

  bool died_at_memory_limit() const {
    return may_be_sigkill() && evidence_.oom_kill == OomVerdict::kUnknown &&
           samples_.container_memory_share() >= 0.9;
  }

  std::string where_the_kill_was_counted() const {
    if (evidence_.oom_kill == OomVerdict::kKillInCgroup)
      return "The kernel counted an OOM kill in its cgroup as it ended.";
    if (evidence_.oom_kill == OomVerdict::kKillInParent)
      return "Its cgroup went with it, and the kernel counted an OOM kill in the one above.";
    return "Its cgroup could no longer be read, and the kernel counted an OOM kill on the machine as it "
           "ended.";
  }

  // Text counts only where the JVM's state agrees: an application may quote the error.
  bool reported_out_of_memory() const {
    return (evidence_.output.out_of_memory || samples_.logged_out_of_memory()) && shortage_.any();
  }

  // The JVM's own line about an uncaught error counts unless the counters contradict it. They do not show
  // every limit, and the stack that the error unwinds may take the leak with it.
  bool main_thread_ran_out() const {
    constexpr Seconds kLongestShutdown(30);
    const auto& counters = evidence_.counters;
    const bool is_contradicted =
        evidence_.output.about_heap && counters && counters->counts_full_collections &&
        (!counters->had_full_collection_within(kLongestShutdown) || counters->last_cause == "System.gc()");
    return evidence_.output.ended_main_thread && !is_contradicted;
  }

  bool ran_short() const { return evidence_.dumped_heap || shortage_.any(); }
  bool exits_on_out_of_memory() const { return evidence_.options.is_switched_on("ExitOnOutOfMemoryError"); }

  // With -XX:-CreateCoredumpOnCrash it exits with status 1 instead of aborting.
  bool aborted_for_lack_of_memory() const {
    if (!evidence_.options.is_switched_on("CrashOnOutOfMemoryError")) return false;
    if (!evidence_.status) return evidence_.output.aborted_for_it;
    if (evidence_.status->signal != SIGABRT && evidence_.status->code != kStatusOfUncaughtException)
      return false;
    return evidence_.output.aborted_for_it || (ran_short() && !evidence_.output.crash_report);
  }

  ExitReason reason_by_status(const ExitStatus& status) const {
    if (aborted_for_lack_of_memory()) return ExitReason::kOutOfMemoryError;
    if (is_fault_signal(status.signal) ||
        (status.code == kStatusOfUncaughtException && evidence_.output.crash_report))
      return ExitReason::kCrash;
    if (status.signal != 0) {
      const bool by_its_command = evidence_.runs_command_on_out_of_memory && ran_short();
      return by_its_command ? ExitReason::kOutOfMemoryError : ExitReason::kKilled;
    }
    return exited_for_lack_of_memory(status.code) ? ExitReason::kOutOfMemoryError : ExitReason::kOrderly;
  }

  bool exited_for_lack_of_memory(int code) const {
    if (is_status_of_stop_request(code)) return evidence_.runs_command_on_out_of_memory && ran_short();
    if (code == kStatusOfExitOnOutOfMemory && exits_on_out_of_memory())
      return evidence_.perf_file != PerfFileFate::kRemoved || ran_short();
    if (code == kStatusOfUncaughtException) {
      // A full collection may be routine, so it is no evidence against last words that name another error.
      const bool names_another = evidence_.output.has_text && !evidence_.output.out_of_memory;
      return main_thread_ran_out() || evidence_.dumped_heap ||
             (names_another ? shortage_.is_grave() : shortage_.any());
    }
    return evidence_.dumped_heap || reported_out_of_memory() || (code != 0 && shortage_.is_grave());
  }

  ExitReason reason_without_status() const {
    if (aborted_for_lack_of_memory()) return ExitReason::kOutOfMemoryError;
    if (evidence_.output.crash_report) return ExitReason::kCrash;
    if (evidence_.perf_file == PerfFileFate::kLeftBehind) {
      const bool ends_on_it = exits_on_out_of_memory() || evidence_.runs_command_on_out_of_memory;
      return ends_on_it && ran_short() ? ExitReason::kOutOfMemoryError : ExitReason::kKilled;
    }
    if (main_thread_ran_out()) return ExitReason::kOutOfMemoryError;
    if (evidence_.perf_file == PerfFileFate::kRemoved) {
      // A crash removes the file too.
      const bool may_have_aborted =
          evidence_.options.is_switched_on("CrashOnOutOfMemoryError") && ran_short();
      const bool is_in_doubt =
          shortage_.is_grave() || evidence_.dumped_heap || reported_out_of_memory() || may_have_aborted;
      return is_in_doubt ? ExitReason::kUnknown : ExitReason::kOrderly;
    }
    return exits_on_out_of_memory() && ran_short() ? ExitReason::kOutOfMemoryError : ExitReason::kUnknown;
  }

  std::string manner() const {
    if (const auto& status = evidence_.status) {
      if (status->signal != 0) return fmt::format("It was ended by {}.", signal_name(status->signal));
      if (is_status_of_stop_request(status->code))
        return fmt::format("It exited with status {}, as after {}.", status->code,
                           signal_name(status->code - 128));
      const bool by_option = status->code == kStatusOfExitOnOutOfMemory && exits_on_out_of_memory();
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
  const LastSamples& samples_;
  const Figures& last_;
  Shortage shortage_;
};

}  // namespace

TargetExit judge_exit(const ExitEvidence& evidence, const LastSamples& samples, const Figures& last) {
  const ExitCase exit_case(evidence, samples, last);
  const auto& status = evidence.status;
  return {.reason = exit_case.reason(),
          .evidence = exit_case.text(),
          .has_error_status = status && status->code != 0 && !is_status_of_stop_request(status->code)};
}

}  // namespace jvmpulse
