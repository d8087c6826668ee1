#include <gmock/gmock.h>

#include "tests/sources/hotspot/damaged_jvm.h"

namespace jvmpulse::hotspot {
namespace {

using namespace std::chrono_literals;

class WatchedJvm : public testing::Test {
 protected:
  explicit WatchedJvm(Style style = Style::kNew) : jvm(style) {}

  const JavaThreads& tick(int count = 1) {
    if (!reader) reader = jvm.open();
    for (; count > 0; --count) {
      reading = (*reader)->read(now += 1s);
      for (const int tid : reading.threads->ended) threads.erase(tid);
      for (const JavaThread& thread : reading.threads->changed) threads[thread.tid] = thread;
    }
    return *reading.threads;
  }
  void set_collector(const std::string& field, std::uint64_t value) {
    jvm.library.set(jvm.heap.collector, "CollectedHeap::" + field, value);
  }

  FakeHotSpot jvm;
  Result<std::unique_ptr<HotSpotReader>> reader;
  std::chrono::seconds now{};
  HotSpotReading reading;
  std::map<int, JavaThread> threads;
};

class VmReaderTest : public WatchedJvm, public testing::WithParamInterface<Style> {
 protected:
  VmReaderTest() : WatchedJvm(GetParam()) {}
};
INSTANTIATE_TEST_SUITE_P(EveryStyle, VmReaderTest, testing::Values(Style::kOld, Style::kNew, Style::kZgc));

class ZgcReaderTest : public WatchedJvm {
 protected:
  ZgcReaderTest() : WatchedJvm(Style::kZgc) {}
};

TEST_P(VmReaderTest, ReadsKnownFlagsBuffersAndCode) {
  tick();
  EXPECT_THAT(reading.flags.values,
              testing::ElementsAre(testing::Pair("MaxHeapSize", 1 << 30), testing::Key("UseZGC")));
  EXPECT_EQ(reading.buffers->direct.capacity, 1 << 20);
  EXPECT_EQ(reading.buffers->mapped->used, 0);
  EXPECT_EQ(reading.code_cache->used(), 256);
  EXPECT_EQ(reading.code_cache->limit(), 4096);
}

TEST_P(VmReaderTest, AThreadHasItsCleanedNameItsStateAndWhatItAllocated) {
  const auto thread = jvm.start("caf\xe9\n" + std::string(200, 'x'));
  jvm.become(thread, FakeHotSpot::kSleeping);
  jvm.set(thread, "_allocated", 1000);
  const Address buffer = thread.native + jvm.library.fields.at("Thread::_tlab");
  jvm.image.put(buffer, 0x5000);
  jvm.image.put(buffer + 8, 0x5018);
  tick();
  EXPECT_EQ(threads[thread.tid],
            (JavaThread{thread.tid, "café?" + std::string(122, 'x'), JavaState::kTimedWaiting, false, 1024}));
  EXPECT_THAT(tick().changed, testing::IsEmpty());
}

TEST_P(VmReaderTest, IdleThreadsTakeTurnsInBatchesAndAChangeIsSeenWithinFiveSeconds) {
  std::vector<FakeHotSpot::Thread> started(500);
  for (auto& thread : started) thread = jvm.start("idle");
  tick(3);
  jvm.image.reads = jvm.image.calls = 0;
  tick();
  EXPECT_LT(jvm.image.reads, 250);
  for (const auto& thread : started) jvm.become(thread, FakeHotSpot::kSleeping);
  tick(5);
  for (const auto& thread : started) ASSERT_EQ(threads[thread.tid].state, JavaState::kTimedWaiting);

  jvm.image.reads = jvm.image.calls = 0;
  for (const auto& thread : started) jvm.become(thread, FakeHotSpot::kRunnable);
  EXPECT_EQ(tick().changed.size(), 500);
  EXPECT_LT(jvm.image.calls / started.size(), 2) << "a thread's fields come in one call";
}

TEST_P(VmReaderTest, WhereTheKernelKnowsWhichThreadsRanOnlyThoseAreRead) {
  std::vector<FakeHotSpot::Thread> started(500);
  for (auto& thread : started) thread = jvm.start("idle");
  tick();
  jvm.ran.emplace();
  tick(6);
  jvm.image.reads = 0;
  tick();
  EXPECT_LT(jvm.image.reads, 60);

  jvm.become(started[7], FakeHotSpot::kSleeping);
  jvm.ran = {{started[7].tid}};
  tick();
  EXPECT_EQ(threads[started[7].tid].state, JavaState::kTimedWaiting);

  for (const auto& thread : started) jvm.become(thread, FakeHotSpot::kSleeping);
  jvm.ran.reset();
  tick();
  jvm.ran.emplace();
  tick(4);
  for (const auto& thread : started)
    ASSERT_EQ(threads[thread.tid].state, JavaState::kTimedWaiting) << "one doubt has all of them read";
}

TEST_P(VmReaderTest, AThreadThatIsNotifiedAndDoesNotRunIsSeenBlockedWithinAMinute) {
  constexpr std::uint64_t kInObjectWait = 0x191;
  std::vector<FakeHotSpot::Thread> started(500);
  for (auto& thread : started) thread = jvm.start("idle");
  jvm.become(started[7], kInObjectWait);
  tick();
  jvm.ran.emplace();
  tick(20);
  jvm.heap.set(started[7].object, "threadStatus", FakeHotSpot::kBlocked);
  tick(60);
  EXPECT_EQ(threads[started[7].tid].state, JavaState::kBlocked);
}

TEST_P(VmReaderTest, ANewThreadAtTheAddressOfAnEndedOneIsAnother) {
  const auto first = jvm.start("first");
  tick();
  jvm.end(first);
  const auto second = jvm.start("second", first.native);
  EXPECT_THAT(tick().ended, testing::ElementsAre(first.tid));
  EXPECT_EQ(threads[second.tid].name, "second");
  jvm.end(second);
  EXPECT_THAT(tick().ended, testing::ElementsAre(second.tid));
}

TEST_P(VmReaderTest, ACycleIsADeadlockOnceItHasStoodAndThoseBehindItAreNoPartOfIt) {
  const auto one = jvm.start("one");
  const auto other = jvm.start("other");
  jvm.block(one, other, true);
  jvm.park(other, one);
  jvm.block(jvm.start("behind"), one);
  EXPECT_THAT(tick(2).deadlocks, testing::IsEmpty());
  ASSERT_EQ(tick().deadlocks.size(), 1);
  const auto& links = reading.threads->deadlocks[0].links;
  ASSERT_EQ(links.size(), 2);
  EXPECT_EQ(links[0].thread.name, "one");
  EXPECT_EQ(links[0].lock_type, "shop.Cart");
  EXPECT_TRUE(links[0].is_monitor);
  EXPECT_EQ(links[1].thread.name, "other");
  EXPECT_FALSE(links[1].is_monitor);
}

TEST_P(VmReaderTest, ACycleInEverySampleIsNoDeadlockWhileOneOfItsThreadsStirs) {
  const auto one = jvm.start("one");
  const auto other = jvm.start("other");
  jvm.park(one, other);
  jvm.park(other, one);
  for (std::uint64_t allocated = 1; allocated < 20; ++allocated) {
    jvm.set(one, "_allocated", allocated);
    ASSERT_THAT(tick().deadlocks, testing::IsEmpty());
  }
}

TEST_P(VmReaderTest, ACycleThatWasThereAtTheStartIsNotRuledOutBeforeItIsFound) {
  const auto one = jvm.start("one");
  const auto other = jvm.start("other");
  jvm.block(one, other);
  jvm.block(other, one);
  EXPECT_EQ(tick().unchecked.value_or(Problem{}).reason, Reason::kFirstSample);
  EXPECT_EQ(tick(2).deadlocks.size(), 1);
  EXPECT_FALSE(reading.threads->unchecked);
}

TEST_P(VmReaderTest, ACycleWithATimeoutInItIsNoDeadlock) {
  const auto one = jvm.start("one");
  const auto other = jvm.start("other");
  jvm.block(one, other);
  jvm.park(other, one);
  jvm.become(other, FakeHotSpot::kParkedWithTimeout);
  EXPECT_THAT(tick(8).deadlocks, testing::IsEmpty());
  EXPECT_FALSE(reading.threads->unchecked);
  EXPECT_TRUE(threads[other.tid].waits_for_lock);
}

TEST_P(VmReaderTest, ADeadlockIsFoundAmongThousandsOfContendedMonitors) {
  const auto one = jvm.start("one");
  const auto other = jvm.start("other");
  jvm.block(one, other, true);
  jvm.block(other, one);
  for (int count = 0; count < 1100; ++count) jvm.block(jvm.start("waiter"), one);
  EXPECT_EQ(tick(3).deadlocks.size(), 1);
  EXPECT_FALSE(reading.threads->unchecked);
}

TEST_F(WatchedJvm, AFullExecutorIsFoundAmongThousands) {
  jvm.employ(jvm.start("full-1"), jvm.make_executor(1, 9), true);
  for (int count = 0; count < 1100; ++count) jvm.employ(jvm.start("idle-1"), jvm.make_executor(1, 0), false);
  const std::vector<Executor> executors = *tick(6).executors;
  EXPECT_EQ(executors.size(), 1101);
  EXPECT_THAT(executors, testing::Contains(testing::Field(&Executor::queued, 9)));
}

TEST_P(VmReaderTest, AnExecutorsWorkersStayTogetherWhateverTheirNamesAndWhereverItMoves) {
  const auto first = jvm.start("Handling GET /a");
  jvm.employ(first, jvm.make_executor(1, 0), false);
  tick(2);
  set_collector("_total_collections", 1);
  const Address moved = jvm.make_executor(2, 0);
  jvm.employ(first, moved, false);
  jvm.employ(jvm.start("Handling GET /b"), moved, true);
  const std::vector<Executor> executors = *tick(3).executors;
  ASSERT_EQ(executors.size(), 1);
  EXPECT_EQ(executors[0].workers, 2);
  EXPECT_EQ(executors[0].busy, 1);
}

TEST_F(WatchedJvm, ThreadsWhoseObjectsAreLaidOutInAnUnknownWayAreUncheckedForThatReason) {
  jvm.library.fields["oopDesc::_metadata._klass"] = 0;
  EXPECT_EQ(tick().unchecked.value_or(Problem{}).reason, Reason::kFirstSample);
  EXPECT_EQ(tick(6).unchecked.value_or(Problem{}).reason, Reason::kUnknownVmLayout);
}

TEST_P(VmReaderTest, TheMostContendedLockFollowsItsHolder) {
  const auto first = jvm.start("first holder");
  const auto second = jvm.start("second holder");
  const Address lock = jvm.park(jvm.start("waiter"), first);
  const auto another = jvm.start("waiter");
  jvm.park(another, first);
  jvm.heap.link(another.object, "parkBlocker", lock);
  jvm.block(jvm.start("alone"), first);
  EXPECT_EQ(tick().most_contended->waiters, 2);
  jvm.heap.link(lock, "exclusiveOwnerThread", second.object);
  EXPECT_EQ(tick().most_contended->holder->name, "second holder");
}

TEST_P(VmReaderTest, ExecutorsWhoseNamesFoldAlikeStayApart) {
  const Address full = jvm.make_executor(2, 7);
  const Address idle = jvm.make_executor(1, 0);
  jvm.employ(jvm.start("pool-1-thread-1"), full, true);
  jvm.employ(jvm.start("pool-1-thread-2"), full, true);
  jvm.employ(jvm.start("pool-2-thread-1"), idle, false);
  std::vector<Executor> executors = *tick(2).executors;
  std::ranges::sort(executors, std::greater(), &Executor::workers);
  ASSERT_EQ(executors.size(), 2);
  EXPECT_EQ(executors[0].busy, 2);
  EXPECT_EQ(executors[0].most_workers, 2);
  EXPECT_EQ(executors[0].queued, 7);
  EXPECT_EQ(executors[1].busy, 0);
}

TEST_F(WatchedJvm, DuringAPauseTheHeapIsLeftAloneAndAStaleStateBecomesUnknown) {
  const auto thread = jvm.start("worker");
  tick();
  set_collector("_is_gc_active", 1);
  jvm.heap.link(thread.object, "name", jvm.heap.string("password"));
  jvm.become(thread, FakeHotSpot::kSleeping);
  EXPECT_FALSE(tick(5).unchecked);
  EXPECT_EQ(threads[thread.tid].state, JavaState::kRunnable);
  EXPECT_EQ(tick().unchecked.value_or(Problem{}).reason, Reason::kObjectsMoving);
  EXPECT_EQ(threads[thread.tid], (JavaThread{thread.tid, "worker", JavaState::kUnknown}));
  EXPECT_TRUE(reading.buffers.failed_with(Reason::kObjectsMoving));

  jvm.heap.link(thread.object, "name", jvm.heap.string("worker"));
  set_collector("_is_gc_active", 0);
  EXPECT_FALSE(tick().unchecked);
  EXPECT_EQ(threads[thread.tid].state, JavaState::kTimedWaiting);
}

TEST_F(WatchedJvm, ANameReadAcrossACollectionIsDropped) {
  const auto thread = jvm.start("worker");
  const Address secret = jvm.heap.string("password");
  jvm.heap.link(thread.object, "name", secret);
  std::uint64_t collections = 0;
  jvm.image.before_read = [&](const Extent& extent) {
    if (extent.address == secret) set_collector("_total_collections", ++collections);
  };
  tick(3);
  EXPECT_GT(collections, 0);
  EXPECT_EQ(threads.at(thread.tid).name, "");
}

TEST_F(WatchedJvm, APausesCountWithTheFlagFromBeforeItIsNoProofOfRest) {
  jvm.start("main");
  tick();
  const auto thread = jvm.start("worker");
  const Address secret = jvm.heap.string("password");
  jvm.heap.link(thread.object, "name", secret);
  set_collector("_total_collections", 1);
  // The first look misses the flag, and the pause lasts until the name is read.
  int looks = 0;
  bool has_ended = false;
  jvm.image.before_read = [&](const Extent& extent) {
    has_ended |= extent.address == secret;
    if (extent.address == jvm.heap.collector)
      set_collector("_is_gc_active", ++looks > 1 && !has_ended ? 1 : 0);
  };
  tick();
  EXPECT_GT(looks, 1);
  EXPECT_NE(threads[thread.tid].name, "password");
}

TEST_F(ZgcReaderTest, ANameThatMayHaveMovedCountsOnlyIfTheKernelAgrees) {
  const auto kept = jvm.start("a name of over 15 bytes");
  const auto lost = jvm.start("overwritten");
  jvm.heap.link(kept.object, "name", jvm.heap.string("a name of over 15 bytes"), FakeHeap::kBadColour);
  jvm.heap.link(lost.object, "name", jvm.heap.string("password"), FakeHeap::kBadColour);
  tick(2);
  EXPECT_EQ(threads.at(kept.tid).name, "a name of over 15 bytes");
  EXPECT_EQ(threads.at(lost.tid).name, "");
}

TEST_F(ZgcReaderTest, AnOldCopyOfACounterOrOfALockProvesNothing) {
  jvm.heap.link(jvm.bits, "TOTAL_CAPACITY", jvm.capacity, FakeHeap::kBadColour);
  const auto one = jvm.start("one");
  const auto other = jvm.start("other");
  jvm.park(one, other, FakeHeap::kBadColour);
  jvm.park(other, one);
  EXPECT_THAT(tick(10).deadlocks, testing::IsEmpty());
  EXPECT_EQ(reading.threads->unchecked.value_or(Problem{}).reason, Reason::kObjectsMoving);
  EXPECT_TRUE(reading.buffers.failed_with(Reason::kObjectsMoving));
}

TEST_F(WatchedJvm, AFieldThatTheTablesLackTakesAwayOnlyItsOwnPart) {
  jvm.library.fields.erase("CodeHeap::_segmap");
  tick();
  EXPECT_TRUE(reading.code_cache.failed_with(Reason::kUnknownVmLayout));
  EXPECT_THAT(reading.code_cache.problem().detail, testing::HasSubstr("CodeHeap::_segmap"));
  EXPECT_EQ(threads.size(), 2);
}

TEST_F(WatchedJvm, AJvmWithOneThreadIsStarting) {
  jvm.library.set(0, "Threads::_number_of_threads", 1);
  EXPECT_TRUE(jvm.open().failed_with(Reason::kJvmStarting));
}

}  // namespace
}  // namespace jvmpulse::hotspot
