#include "exporter/sampling/snapshot_store.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <semaphore>

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class SnapshotStoreConcurrent : public testing::Test {
 protected:
  std::shared_ptr<const Snapshot> publish(Nanos age_of_target, bool may_rest = true) {
    auto snapshot = std::make_shared<const Snapshot>(
        Snapshot{.taken_at = now, .targets = {{.sampled_at = now.load() - age_of_target}}});
    store.publish(snapshot, may_rest);
    return snapshot;
  }
  void ask_after(Nanos wait) {
    now = now.load() + wait;
    publish(0s);
    store.fresh();
  }

  std::atomic<Nanos> now{1h};
  std::counting_semaphore<> wakes{0};
  SnapshotStore store{[this] { return now.load(); }, [this] { wakes.release(); }};
};

TEST_F(SnapshotStoreConcurrent, AReaderWakesTheSamplerForATargetThatHasRestedTooLong) {
  publish(3s);
  auto reader = std::async(std::launch::async, [&] { return store.fresh(); });
  wakes.acquire();
  EXPECT_TRUE(store.is_awaited());
  publish(4s);
  EXPECT_TRUE(store.is_in_demand()) << "that tick had begun before the reader came";
  publish(0s);
  EXPECT_FALSE(store.is_awaited());
  EXPECT_TRUE(reader.get());
}

TEST_F(SnapshotStoreConcurrent, NobodyIsWokenForARecentSampleOrAtAFixedInterval) {
  const auto recent = publish(1500ms);
  EXPECT_EQ(store.fresh(), recent);
  const auto old = publish(14s, false);
  EXPECT_EQ(store.fresh(), old);
  EXPECT_FALSE(wakes.try_acquire());
}

TEST_F(SnapshotStoreConcurrent, AStreamOfReadersIsADemandButTwoScrapersAreNot) {
  for (const Nanos wait : {0ms, 300ms, 14'700ms, 300ms}) {
    ask_after(wait);
    EXPECT_FALSE(store.is_in_demand());
  }
  ask_after(2s);
  EXPECT_TRUE(store.is_in_demand());
  now = now.load() + 3s;
  EXPECT_FALSE(store.is_in_demand());
}

}  // namespace
}  // namespace jvmpulse
