#include "sources/jvm/hsperfdata/perf_counters.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "sources/jvm/hsperfdata/read_pace.h"
#include "tests/support/fake_counters.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;
constexpr std::int64_t kCounterMebibyte = 1 << 20;

class CountersOfParallel : public testing::Test {
 protected:
  CountersOfParallel() { history = read(); }

  void begin(int collector, const std::string& cause) {
    now_ += 100'000'000;
    file.add(name(collector, "invocations"), 1).set(name(collector, "lastEntryTime"), now_);
    file.set("sun.gc.cause", cause).set("sun.gc.lastCause", "No GC");
    cause_ = cause;
  }

  void end(int collector, std::int64_t milliseconds) {
    now_ += milliseconds * 1'000'000;
    file.add(name(collector, "time"), milliseconds * 1'000'000).set(name(collector, "lastExitTime"), now_);
    file.set("sun.gc.cause", "No GC").set("sun.gc.lastCause", cause_);
  }

  void collect(int collector, std::int64_t milliseconds, const std::string& cause = "Allocation Failure") {
    begin(collector, cause);
    end(collector, milliseconds);
  }

  // "2 young 7 Allocation Failure" is a group of two that took 7 ms.
  std::vector<std::string> read() {
    stats = *counters.read(file.bytes(), clock += 1s);
    pauses = *counters.take_pauses();
    std::vector<std::string> told;
    for (const CountedPause& one : pauses) {
      told.push_back(fmt::format("{} {} {:.0f} {}", one.count, name_of(one.pause.kind),
                                 one.pause.duration.count() * 1000, one.pause.cause));
    }
    return told;
  }

  using Logged = std::vector<std::string>;
  FakeCounters file{"jdk8-parallel"};
  PerfCounters counters;
  std::chrono::nanoseconds clock{};
  JvmStats stats;
  std::vector<CountedPause> pauses;
  Logged history;

 private:
  static std::string name(int collector, std::string_view counter) {
    return fmt::format("sun.gc.collector.{}.{}", collector, counter);
  }

  std::int64_t now_ = 1'000'000'000'000;
  std::string cause_;
};

TEST_F(CountersOfParallel, ThePastHasTheJvmsOwnCountAndTotal) {
  double count = 0;
  double seconds = 0;
  for (const CountedPause& one : pauses) {
    EXPECT_TRUE(one.is_history);
    count += static_cast<double>(one.count);
    seconds += one.pause.duration.count();
  }
  EXPECT_EQ(count, stats.collections.at(0).count + stats.collections.at(1).count);
  EXPECT_DOUBLE_EQ(seconds, stats.collections.at(0).seconds + stats.collections.at(1).seconds);
  EXPECT_EQ(read(), Logged());
}

TEST_F(CountersOfParallel, OneOrTwoAreKnownSinglyAndMoreAsAGroupAndTheLast) {
  collect(0, 3);
  EXPECT_EQ(read(), Logged{"1 young 3 Allocation Failure"});
  collect(0, 4);
  collect(0, 5);
  EXPECT_EQ(read(), (Logged{"1 young 4 Allocation Failure", "1 young 5 Allocation Failure"}));
  for (const int milliseconds : {1, 2, 3}) collect(0, milliseconds);
  collect(0, 9, "GCLocker Initiated GC");
  EXPECT_EQ(read(), (Logged{"3 young 6 unknown", "1 young 9 GCLocker Initiated GC"}));
}

TEST_F(CountersOfParallel, APauseCountsWhenItHasEndedAndKeepsTheCauseSeenMeanwhile) {
  begin(1, "System.gc()");
  EXPECT_EQ(read(), Logged());
  EXPECT_EQ(read(), Logged());
  EXPECT_EQ(stats.in_pause_for, 1s);
  end(1, 2500);
  begin(1, "Ergonomics");
  EXPECT_EQ(read(), Logged{"1 full 2500 System.gc()"});
  end(1, 40);
  EXPECT_EQ(read(), Logged{"1 full 40 Ergonomics"});
  EXPECT_EQ(stats.in_pause_for, std::nullopt);
}

TEST_F(CountersOfParallel, AnotherCollectorsLaterCauseIsNotBorrowed) {
  collect(0, 3);
  collect(1, 30, "System.gc()");
  EXPECT_EQ(read(), (Logged{"1 young 3 unknown", "1 full 30 System.gc()"}));
}

TEST_F(CountersOfParallel, AReadingBetweenTwoOfTheJvmsWritesLosesNothing) {
  collect(0, 6);
  file.add("sun.gc.collector.0.time", -6'000'000);
  EXPECT_EQ(read(), Logged());
  file.add("sun.gc.collector.0.time", 6'000'000);
  EXPECT_EQ(read(), Logged{"1 young 6 Allocation Failure"});
}

// aarch64 may show the JVM's writes in any order, and a copy may take them in any.
TEST_F(CountersOfParallel, AnyMixOfOldAndNewCountersKeepsTheCountAndTheTotal) {
  const std::array<std::string, 4> names{"invocations", "lastEntryTime", "time", "lastExitTime"};
  for (unsigned mix = 0; mix < 32; ++mix) {
    const bool has_unread_pause = mix >= 16;
    std::uint64_t count = 0;
    Seconds total{};
    const auto read_and_add = [&] {
      read();
      for (const CountedPause& one : pauses) {
        count += one.count;
        total += one.pause.duration;
      }
    };
    if (has_unread_pause) collect(0, 3);
    const FakeCounters before = file;
    collect(0, 5);
    const FakeCounters after = file;
    for (unsigned index = 0; index < names.size(); ++index) {
      const std::string name = "sun.gc.collector.0." + names.at(index);
      if ((mix >> index & 1U) != 0) file.set(name, before.number(name));
    }
    read_and_add();
    file = after;
    read_and_add();
    collect(0, 7);
    read_and_add();
    EXPECT_EQ(count, has_unread_pause ? 3 : 2) << mix;
    EXPECT_NEAR(total.count(), has_unread_pause ? 0.015 : 0.012, 1e-6) << mix;
  }
}

TEST_F(CountersOfParallel, AnEntryWhoseNameArrivesLateIsStillFound) {
  const std::string name = "sun.gc.collector.0.invocations";
  std::string early = file.bytes();
  early.replace(early.find(name), name.size(), name.size(), '\0');
  counters = {};
  ASSERT_TRUE(counters.read(early, clock));
  read();
  collect(0, 5);
  EXPECT_EQ(read(), Logged{"1 young 5 Allocation Failure"});
}

TEST_F(CountersOfParallel, TellWhatACollectionDidToTheHeap) {
  const auto fill = [&](const std::string& space, std::int64_t mebibytes) {
    file.set("sun.gc.generation." + space, mebibytes * kCounterMebibyte);
  };
  fill("0.space.0.capacity", 40);
  fill("0.space.0.used", 7);
  fill("0.space.1.used", 2);
  fill("0.space.2.used", 0);
  fill("1.space.0.used", 10);
  collect(0, 3);
  read();
  fill("1.space.0.used", 13);
  collect(0, 3);
  read();
  const GcPause& pause = pauses.at(0).pause;
  EXPECT_EQ(pause.heap->after, 15 * kCounterMebibyte);
  EXPECT_EQ(pause.allocated_bytes, 40 * kCounterMebibyte);
  EXPECT_EQ(pause.promoted_bytes, 3 * kCounterMebibyte);
  EXPECT_FALSE(pause.heap_includes_old);
}

TEST_F(CountersOfParallel, AFileZeroedUnderItsJvmIsMalformed) {
  std::string bytes = file.bytes();
  std::fill(bytes.begin() + 4096, bytes.end(), '\0');
  EXPECT_TRUE(counters.read(bytes, {}).failed_with(Reason::kMalformed));
  EXPECT_TRUE(counters.read(file.bytes(), {}));
}

TEST_F(CountersOfParallel, AHeapWhoseUseIsNotYetPublishedIsNotEmpty) {
  for (const std::string space : {"0.space.0", "0.space.1", "0.space.2", "1.space.0"}) {
    file.set("sun.gc.generation." + space + ".used", 0);
  }
  read();
  EXPECT_TRUE(std::isnan(stats.heap->used));
  EXPECT_GT(stats.heap->committed, 0);
}

TEST(CountersOfGenerationalZgc, ACycleLeavesTheOldGenerationAndWhatTheLastMajorOneLeftOfTheYoung) {
  HeapInference inference;
  GcCounters counters;
  const auto left_by = [&](std::size_t collector, std::string_view cause, double young, double old) {
    const Seconds now(++counters.buffer_mark);
    counters.collectors.at(collector) = CollectorCounters{.last_exit = now};
    counters.cause = cause;
    const JvmStats stats{
        .gc = GcKind::kZgc, .heap = MemoryUse{young + old}, .pools = {{"young", {young}}, {"old", {old}}}};
    std::vector<CountedPause> ended{{.pause = {.end_uptime = now}}};
    inference.describe(counters, stats, ended);
    return ended.front().pause.heap.value_or(HeapChange{}).after;
  };
  EXPECT_EQ(left_by(GcCounters::kConcurrent, "", 22, 50), 72);
  EXPECT_EQ(left_by(GcCounters::kYoung, "", 60, 56), 78);
  EXPECT_EQ(left_by(GcCounters::kConcurrent, "Proactive", 70, 58), 80) << "while it is under way";
  EXPECT_EQ(left_by(GcCounters::kConcurrent, "", 6, 74), 80);
}

TEST(ReadPace, FollowsTheRateOfCollectionsAndEndsAfterThem) {
  ReadPace pace;
  const auto young = [](std::uint64_t count) {
    return std::vector<CountedPause>{{.pause = {.kind = PauseKind::kYoung}, .count = count}};
  };
  EXPECT_EQ(pace.period_after({}, GcKind::kG1, 0s), std::nullopt);
  EXPECT_EQ(pace.period_after(young(1), GcKind::kG1, 1s), std::nullopt);
  EXPECT_EQ(pace.period_after(young(8), GcKind::kG1, 2s), 100ms);
  EXPECT_EQ(pace.period_after({}, GcKind::kG1, 3s), 100ms);
  EXPECT_EQ(pace.period_after(young(500), GcKind::kG1, 4s), ReadPace::kShortestPeriod);
  EXPECT_EQ(pace.period_after(young(1), GcKind::kG1, 4s + ReadPace::kHeldFor), std::nullopt);
}

TEST(ReadPace, AnEvenRateIsReadLessOftenAndNeverOnTheBeatUntilLongPausesAreMerged) {
  ReadPace pace;
  std::vector<CountedPause> eight(8, {.pause = {.kind = PauseKind::kYoung, .duration = 30ms}, .count = 1});
  auto now = 0s;
  pace.period_after({}, GcKind::kG1, now);
  EXPECT_EQ(pace.period_after(eight, GcKind::kG1, ++now), 100ms);
  while (now < ReadPace::kHeldFor) pace.period_after(eight, GcKind::kG1, ++now);
  EXPECT_EQ(pace.period_after(eight, GcKind::kG1, ++now), 250ms);
  EXPECT_EQ(pace.until_next_read(now + 260ms), 240ms);
  EXPECT_EQ(pace.until_next_read(now + 750ms), 500ms);

  eight.pop_back();
  eight.back().count = 2;
  EXPECT_EQ(pace.period_after(eight, GcKind::kG1, ++now), 100ms);
}

}  // namespace

}  // namespace jvmpulse
