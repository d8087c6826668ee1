#include "sources/linux/threads/thread_source.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "tests/support/fake_machine.h"
#include "tests/support/stopped_child.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr int kWatchedPid = 100;

// What a ThreadSource has told so far, beside the truth that reading every thread would give.
class SampledThreads {
 public:
  explicit SampledThreads(int threads) {
    machine.start(kWatchedPid, {"java"});
    machine.run(kWatchedPid, kWatchedPid, 10ms);
    for (int tid = 200; tid < 200 + threads; ++tid) machine.spawn(kWatchedPid, tid, "worker");
    source.emplace(machine.open(kWatchedPid), std::make_shared<CpuClock>(), ran);
    tick(1s);
  }

  void tick(nanoseconds after) {
    machine.advance(after);
    activity = *source->read();
    for (const ThreadChange& change : activity.changes) {
      FakeMachine::Thread& thread = told[change.tid];
      if (!change.name.empty()) thread.name = change.name;
      thread.run += change.cpu;
      thread.runqueue += change.runqueue;
      credited += change.cpu;
      if (change.kind == ThreadChange::Kind::kEnded) told.erase(change.tid);
    }
  }

  // CPU time that living threads have used and that is not yet credited to them.
  nanoseconds late() {
    nanoseconds sum{};
    for (const auto& [tid, thread] : machine.threads(kWatchedPid))
      sum += std::chrono::abs(thread.run - told.at(tid).run);
    return sum;
  }

  FakeMachine machine;
  std::shared_ptr<RanThreads> ran = std::make_shared<RanThreads>();
  std::optional<ThreadSource> source;
  ThreadActivity activity;
  std::map<int, FakeMachine::Thread> told;
  nanoseconds credited{};
};

TEST(ThreadSource, LeavesIdleThreadsUnreadUntilOneWakes) {
  SampledThreads threads(20);
  for (int count = 0; count < 10; ++count) {
    threads.machine.run(kWatchedPid, 200, 500ms);
    threads.tick(1s);
  }
  EXPECT_EQ(threads.activity.sweeps, 2);  // the first reading, and thread 200's waking
  threads.machine.run(kWatchedPid, 219, 100ms);
  threads.tick(1s);
  EXPECT_EQ(threads.activity.sweeps, 3);
  EXPECT_EQ(threads.late(), 0ns);
}

TEST(ThreadSource, DoesNotSweepWhileARealClockAgreesToTheNanosecond) {
  const StoppedChild child;
  nanoseconds now{};
  const auto host = Host::open("/proc", "/sys", [&] { return now; });
  ThreadSource source(std::make_shared<const Process>(std::move(*Process::open(*host, child.pid()))));
  if (!source.read()->has_runqueue) GTEST_SKIP() << "this kernel has no schedstat";
  for (int minutes = 0; minutes < 10; ++minutes, now += 1min) source.read();
  EXPECT_LE(source.read()->sweeps, 2);  // the child may have been on its way off the CPU during the first
}

TEST(ThreadSource, SaysThatNoThreadRanOnlyOnTheWordOfARealClock) {
  SampledThreads copied(3);
  copied.ran->take();
  copied.tick(1s);
  EXPECT_EQ(copied.ran->take(), std::nullopt) << "the times in stat are too coarse";

  const StoppedChild child;
  const auto ran = std::make_shared<RanThreads>();
  ThreadSource source(
      std::make_shared<const Process>(std::move(*Process::open(*Host::open("/proc", "/sys"), child.pid()))),
      std::make_shared<CpuClock>(), ran);
  if (!source.read()->has_runqueue) GTEST_SKIP() << "this kernel has no schedstat";
  EXPECT_EQ(ran->take(), std::vector{child.pid()});
  // The child may still be on its way off the CPU.
  while (source.read() && ran->take() != std::vector<int>()) continue;
  source.read();
  source.read();
  EXPECT_EQ(ran->take(), std::nullopt) << "a reading was missed";
}

TEST(ThreadSource, NamesAThreadOnceWhenItStopsRunning) {
  SampledThreads threads(3);
  threads.machine.run(kWatchedPid, 201, 500ms);
  threads.tick(1s);
  EXPECT_EQ(threads.ran->take_fallen_still(), std::vector<int>());
  threads.tick(1s);
  EXPECT_EQ(threads.ran->take_fallen_still(), std::vector{201});
  threads.tick(1s);
  EXPECT_EQ(threads.ran->take_fallen_still(), std::vector<int>());
}

TEST(ThreadSource, OneRenamingAmongRunningThreadsSpeedsUpTheSearchForMore) {
  SampledThreads threads(12);
  const auto work = [&](int ticks) {
    for (; ticks > 0; --ticks) {
      for (int tid = 200; tid < 212; ++tid) threads.machine.run(kWatchedPid, tid, 50ms);
      threads.tick(1s);
    }
  };
  work(40);
  for (int tid = 200; tid < 212; ++tid) threads.machine.spawn(kWatchedPid, tid, "renamed");
  work(4);
  for (int tid = 200; tid < 212; ++tid) EXPECT_EQ(threads.told.at(tid).name, "renamed") << tid;
}

RC_GTEST_PROP(ThreadSource, SkippingIdleThreadsEqualsReadingThemAll, ()) {
  SampledThreads threads(6);
  FakeMachine& machine = threads.machine;
  nanoseconds used = 10ms;
  int next_tid = 206;
  for (int ticks = *rc::gen::inRange(1, 12); ticks > 0; --ticks) {
    for (int events = *rc::gen::inRange(0, 5); events > 0; --events) {
      const int tid = *rc::gen::resize(100, rc::gen::inRange(200, next_tid + 1));
      const int event = *rc::gen::resize(100, rc::gen::inRange(0, 6));
      if (tid == next_tid) machine.spawn(kWatchedPid, next_tid++, "born");
      if (!machine.threads(kWatchedPid).contains(tid)) continue;
      const nanoseconds cpu = *rc::gen::element<nanoseconds>(1us, 3ms, 9ms, 25ms, 400ms);
      machine.run(kWatchedPid, tid, cpu, cpu / 2);
      used += cpu;
      if (event == 0) machine.spawn(kWatchedPid, tid, "renamed-" + std::to_string(ticks));
      if (event == 1) machine.end_thread(kWatchedPid, tid);
    }
    threads.tick(*rc::gen::element<nanoseconds>(1s, 1s, 35s));
    RC_ASSERT(threads.told.size() == machine.threads(kWatchedPid).size());
    // Here the process's total comes from stat, which hides up to one clock tick.
    RC_ASSERT(threads.late() <= threads.source->tolerance() + ClockTicks(1));
  }

  threads.tick(ThreadSource::kLongestBetweenSweeps);
  for (const auto& [tid, thread] : machine.threads(kWatchedPid)) {
    const FakeMachine::Thread& told = threads.told.at(tid);
    RC_ASSERT(told.name == thread.name && told.run == thread.run && told.runqueue == thread.runqueue);
  }
  RC_ASSERT(std::chrono::abs(used - threads.credited - threads.activity.unattributed) < ClockTicks(1));
}

}  // namespace
}  // namespace jvmpulse
