#include <gtest/gtest.h>

#include <thread>

#include "tests/sources/hotspot/damaged_jvm.h"

namespace jvmpulse::hotspot {
namespace {

using namespace std::chrono_literals;

TEST(SharedJvm, OneReadersExcessLeavesTheOthersTheirAllowance) {
  FakeHotSpot jvm(Style::kOld);
  const Address klass = jvm.heap.add_class("Loop", "java/lang/Object", {});
  jvm.library.set(klass, "Klass::_next_sibling", klass);
  const auto reader = jvm.open(5000);
  for (const auto now : {1s, 2s}) {
    const HotSpotReading reading = (*reader)->read(now);
    EXPECT_TRUE(reading.buffers.failed_with(Reason::kTooLarge));
    EXPECT_TRUE(reading.threads);
    EXPECT_TRUE(reading.code_cache);
  }
}

TEST(SharedJvm, ReadersOnTwoThreadsShareItWhileItsClassesExpire) {
  FakeHotSpot jvm(Style::kNew);
  stage_everything(jvm);
  const auto shared = jvm.open_shared();
  const auto count_deadlocks = [&](std::size_t& found) {
    const auto reader = HotSpotReader::open(*shared, jvm);
    for (int minute = 1; minute <= 200; ++minute) {
      found += (*reader)->read(std::chrono::minutes(minute)).threads->deadlocks.size();
    }
  };
  std::size_t here = 0;
  std::size_t there = 0;
  std::thread other([&] { count_deadlocks(there); });
  count_deadlocks(here);
  other.join();
  EXPECT_EQ(here, 199);
  EXPECT_EQ(there, 199);
}

TEST(TablePool, HoldsEqualTablesOnce) {
  TablePool pool;
  const auto first = pool.share({{1, 8}, {2, 16}});
  EXPECT_EQ(pool.share({{1, 8}, {2, 16}}), first);
  EXPECT_EQ(*pool.share({{1, 8}, {2, 24}}), (VmTable{{1, 8}, {2, 24}}));
}

}  // namespace
}  // namespace jvmpulse::hotspot
