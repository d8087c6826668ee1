#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "sources/hotspot/profile/profile.h"
#include "sources/hotspot/stacks/thread_dump.h"
#include "sources/linux/perf/thread_sampler.h"

namespace jvmpulse {

// Adds up samples and dumps, in bounded memory, and weighs them by the kernel's account of each thread.
class ProfileBuilder {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr std::size_t kMostFrames = 250'000;  // 12 MB

  ProfileBuilder(ProfileKind kind, Time period, std::size_t most_frames = kMostFrames);

  void name(int tid, const std::string& name) { threads_[tid].name = name; }
  // A tick of a running thread. `is_rooted` is false for a truncated stack, and for an unverified, empty one.
  void add_tick(int tid, JavaStack stack, bool is_rooted);
  // A dump of a wall profile, which stands for `time`.
  void add_dump(const ThreadDump& dump, Time time);

  // What the process used beyond `times` went to threads that ended before they were seen. This gives the
  // stacks away, so call it once.
  StackProfile finish(Time duration, const std::map<int, SampledTime>& times, Time process_cpu);

 private:
  struct Key {
    // From the root on, so that neighbours share most of their frames.
    bool operator<(const Key& other) const;

    JavaStack stack;
    bool is_truncated = false;
  };
  using Stacks = std::map<Key, Time>;
  struct Thread {
    std::string name;
    Stacks running;  // a period for each tick
    Stacks waiting;
    Time in_dumps{};
  };

  void add(Stacks& stacks, Key key, Time time);
  void add_waiting(int tid, const ThreadStack& thread, Time time);
  void thin();
  bool merge_neighbours(Stacks& stacks, Time lighter_than);
  Time finish_thread(int tid, Thread& thread, const SampledTime& time, double dump_scale);
  void emit(int tid, Key key, bool is_running, std::int64_t count, Time time);
  std::int64_t periods_in(Time time) const { return (time + profile_.period / 2) / profile_.period; }

  StackProfile profile_;
  std::size_t most_frames_;
  std::size_t frames_ = 0;
  bool is_full_ = false;
  std::map<int, Thread> threads_;
  Time dumped_{};
  Time too_brief_{};  // of threads that ran too little to be named
  std::minstd_rand random_;
};

}  // namespace jvmpulse
