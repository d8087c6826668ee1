#pragma once

#include <deque>
#include <map>

#include "base/recheck.h"
#include "sources/linux/proc/cpu_clock.h"
#include "sources/linux/threads/ran_threads.h"
#include "sources/linux/threads/task_reader.h"
#include "sources/linux/threads/thread_activity.h"

namespace jvmpulse {

// The CPU time of every thread of a process, mostly without reading every thread.
//
// The process's CPU time equals the sum of its threads', past and present. So each tick reads that total and
// the threads that ran lately. While they explain the total's growth, every other thread was idle. All are
// swept only when more than tolerance() is unexplained, or any for a minute: that bounds how much CPU time
// can be credited late, and by how long. None is lost, unless its thread ends first; it is then unattributed.
class ThreadSource {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr Time kLongestBetweenSweeps = std::chrono::minutes(1);
  static constexpr Time kActiveFor = std::chrono::seconds(30);
  static constexpr std::size_t kNameChecksPerSecond = 4;
  // With so many idle threads, it pays to find out exactly whether any of them has run.
  static constexpr std::size_t kManyIdle = 128;
  static constexpr std::size_t kMostDormant = 32;

  explicit ThreadSource(std::shared_ptr<const Process> process,
                        std::shared_ptr<CpuClock> clock = std::make_shared<CpuClock>(),
                        std::shared_ptr<RanThreads> ran = std::make_shared<RanThreads>())
      : process_(std::move(process)), clock_(std::move(clock)), ran_(std::move(ran)) {}

  Result<ThreadActivity> read();
  Time tolerance() const;

 private:
  struct Thread {
    ClockTicks started{};
    std::string name;
    SchedStat times;
    Time active_until{};
    std::uint64_t read_in_tick = 0;
    std::uint64_t ran_in_tick = 0;
    bool name_in_doubt = false;  // it has run since its name was read
    std::unique_ptr<HeldFile> held;
  };
  using Threads = std::map<int, Thread>;

  bool is_exact() const { return process_->host->own_pid_namespace && activity_.has_runqueue; }
  std::optional<Problem> sample();
  Result<Time> read_total() const;
  Result<Time> read_total_and_active();
  bool is_mostly_idle() const;
  RanThreads::Tids list_those_that_ran() const;
  void refresh_active();
  void refresh_dormant(Time total);
  void refresh_all();
  void note_dormant(int tid);
  void mark_active(int tid, Thread& thread);
  // These two answer false if the thread has ended.
  bool refresh(int tid, Thread& thread);
  bool check_identity(int tid, Thread& thread);
  void check_some_names(Time passed);
  std::optional<Problem> reconcile_with_listing();
  void adopt(int tid);
  Threads::iterator retire(Threads::iterator thread);
  void credit(ThreadChange::Kind kind, int tid, Thread& thread, const SchedStat& times);
  template <typename T>
  bool still_lives(const Result<T>& failed_read);

  std::shared_ptr<const Process> process_;
  std::shared_ptr<CpuClock> clock_;
  std::shared_ptr<RanThreads> ran_;
  std::optional<TaskReader> tasks_;
  Threads threads_;
  std::map<int, Thread*> active_;  // those that ran lately, so that a tick never walks the idle
  std::vector<int> fallen_still_;
  std::deque<int> dormant_;  // of the idle, those likeliest to wake, first
  ThreadActivity activity_;  // its changes wait here until a read succeeds
  std::optional<Problem> trouble_;
  std::uint64_t tick_ = 0;
  bool membership_in_doubt_ = true;
  int next_name_check_ = 0;
  Time names_settle_at_{};
  Recheck settled_names_;
  Time total_{};
  Time credited_{};
  Time remainder_at_sweep_{};
  Time swept_at_{};
  Time most_uncredited_{};
  bool knows_all_that_ran_ = false;
};

}  // namespace jvmpulse
