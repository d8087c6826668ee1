#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "base/task.h"
#include "sources/linux/perf/thread_clock.h"
#include "sources/linux/threads/task_reader.h"

namespace jvmpulse {

// What became of one thread's time during a profile.
struct SampledTime {
  std::chrono::nanoseconds clocked{};    // on a CPU, with a clock open
  std::chrono::nanoseconds unclocked{};  // on a CPU, without one
  std::chrono::nanoseconds queued{};     // waiting for a CPU
  std::int64_t lost = 0;                 // samples
  int clocks = 0;                        // opened; each has one more tick in its first period
};

// Samples those threads of a process that use the CPU.
//
// Rings are locked memory, so not every thread can have one. Passes over the threads' CPU times find those
// that do, and give the busiest the largest rings. The first pass takes the times and the second opens the
// clocks: only what follows is counted.
class ThreadSampler {
 public:
  using Time = std::chrono::nanoseconds;
  // Whether a thread that has used the CPU has a stack worth copying. Asked again while it has no clock.
  using Filter = std::function<bool(int tid)>;
  using Visitor = std::function<void(int tid, const ThreadSample&)>;

  static constexpr std::size_t kMostRingBytes = std::size_t{8} << 20;
  static constexpr std::size_t kMostThreads = 100'000;

  ThreadSampler(std::shared_ptr<const Host> host, TaskReader tasks, Time period, Filter wants_stack);

  // Goes on with a pass, or begins one. True when it is complete.
  bool pass(const StepBudget& budget);
  // Shows the samples in the rings. True when none is left.
  bool drain(const StepBudget& budget, const Visitor& visit);
  // The next pass gives the thread a ring for deep stacks, if there is room.
  void deepen(int tid) { threads_[tid].needs_more_room = true; }
  // Stops the clocks, and begins a last pass.
  void stop();

  // How soon drain() must be called again, lest samples be lost.
  Time shortest_ring_time() const;
  std::size_t threads_in_pass() const { return threads_in_pass_; }
  std::map<int, SampledTime> times() const;
  bool has_kernel_time() const { return opener_.has_kernel_time(); }
  // Why there are no clocks, or why a tenth or more of the wanted time had none.
  std::optional<Problem> shortfall() const;

 private:
  struct Thread {
    SchedStat last;
    SampledTime time;
    Time lately{};  // its CPU time, of which each pass forgets half
    std::uint64_t seen_in_pass = 0;
    bool needs_more_room = false;
    bool was_turned_away = false;
  };

  void begin_pass();
  bool read_times(int tid);
  void end_reading();
  void give_clock(int tid);
  std::size_t ring_size_for(const Thread& thread, std::size_t present_size) const;
  bool evict_for(const Thread& thread);
  void close_clock(int tid);

  TaskReader tasks_;
  Time period_;
  Filter wants_stack_;
  ClockOpener opener_;
  UndumpedMemory scratch_ = UndumpedMemory::allocate(SampleRing::kLargestRecord);
  std::size_t spare_bytes_;
  std::map<int, Thread> threads_;
  std::map<int, std::unique_ptr<ThreadClock>> clocks_;
  int last_drained_ = 0;

  std::uint64_t passes_ = 0;  // begun
  std::size_t threads_in_pass_ = 0;
  std::vector<int> unread_;
  std::vector<int> candidates_;  // the busiest last
  Time pass_began_{};
  Time lately_{};  // as Thread::lately would be for a thread that always runs
  bool is_stopped_ = false;
  std::optional<Problem> lack_of_room_;
  Time turned_away_{};
};

}  // namespace jvmpulse
