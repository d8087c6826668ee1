#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "collectors/moving_window.h"
#include "collectors/threads/java_thread_book.h"
#include "collectors/threads/steady_name.h"
#include "engines/duty_cycle.h"
#include "model/settings.h"
#include "model/thread_figures.h"
#include "sources/linux/threads/thread_activity.h"

namespace jvmpulse {

// What the threads of one pool did in one tick.
struct PoolTick {
  int threads = 0;
  std::array<int, kJavaStateNames.size()> states{};  // of those that the JVM's memory shows
  int lock_waiters = 0;
  double allocated = 0;
  Nanos cpu{};
  Nanos runqueue{};
  double recent_cores = 0;  // of the living threads, over the gauge window
  double busiest_duty = 0;

  PoolTick& operator+=(const PoolTick& other);
};
using PoolTicks = std::map<PoolId, PoolTick>;

// The living threads of a process, each in its pool, and the duty cycles of those that ran lately.
class ThreadCensus {
 public:
  // Returns the time since the previous reading; nothing for the first, whose CPU is the threads' whole past.
  std::optional<Nanos> apply(const ThreadActivity& activity, const JavaThreadBook& java,
                             const Settings& settings);

  // Every pool that has a thread or lost one in this tick.
  const PoolTicks& pools() const { return pools_; }
  std::vector<BusyThread> busiest(std::size_t count) const;
  std::optional<NamedThread> find(int tid) const;

 private:
  struct Thread {
    SteadyName name;
    // As they were last read. They may hold a request's data.
    std::string kernel_name;
    std::string whole_name;
    bool has_parents_name = false;  // it had not yet run when it was found
    std::optional<JavaState> state;
    bool waits_for_lock = false;
    std::uint64_t allocated = 0;
    PoolTicks::iterator pool;
    Nanos watched_since{};
  };
  struct Running {
    const Thread* thread;
    DutyCycle engine;
    Nanos cpu{};
    MovingWindow duties;
    double duty = 0;
    Nanos runqueue{};  // since its duty was last measured
    MovingWindow waits;
  };

  void learn_names(const ThreadActivity& activity, const JavaThreadBook& java);
  void apply_change(const ThreadChange& change, Nanos now, const JavaThreadBook& java,
                    const Settings& settings);
  void apply_java(int tid, Thread& thread, const JavaThreadBook& book);
  void name_afresh(Thread& thread);
  void join_pool(Thread& thread);
  void regroup();
  static void count(const Thread& thread, int sign);
  Running& running(int tid, const Thread& thread, const Settings& settings);
  void measure_duties(Nanos now, const Settings& settings);

  std::vector<ThreadRule> rules_;
  VaryingStems stems_;
  PoolTicks pools_;
  std::unordered_map<int, Thread> threads_;
  std::unordered_map<int, Running> running_;
  std::deque<Nanos> reading_times_;  // those within the gauge window
};

}  // namespace jvmpulse
