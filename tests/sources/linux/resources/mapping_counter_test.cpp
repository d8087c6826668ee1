#include "sources/linux/resources/mapping_counter.h"

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <thread>

#include "tests/support/fake_machine.h"

namespace jvmpulse {
namespace {

class MappingCounterTest : public testing::Test {
 protected:
  MappingCounterTest() { machine.start(100, {"java"}); }

  void map(int count) const {
    std::string maps;
    for (int line = 0; line < count; ++line) maps += "7f00-7f10 r--s 0 08:01 1 /data/segment\n";
    machine.tree.write("proc/100/maps", maps);
  }

  // How often it counts in two minutes, in each second of which the mappings and the size grow by so much.
  std::size_t counts_while_growing(int mappings, double size) const {
    MappingCounter counter(machine.open(100), nullptr);
    std::set<std::chrono::nanoseconds> counted_at;
    for (int second = 0; second < 120; ++second) {
      map(100 + second * mappings);
      counted_at.insert(counter.count(second * size, std::chrono::seconds(second))->at);
    }
    return counted_at.size();
  }

  FakeMachine machine;
};

TEST_F(MappingCounterTest, CountsOftenOnlyWhileTheyGrowFast) {
  machine.tree.write("proc/sys/vm/max_map_count", "1000\n");
  EXPECT_EQ(counts_while_growing(0, 0), 2);
  EXPECT_LE(counts_while_growing(0, 4096), 16);
  EXPECT_EQ(counts_while_growing(20, 4096), 60);
  EXPECT_EQ(counts_while_growing(20, 0), 31) << "a mapping that is split leaves the size as it was";
}

TEST_F(MappingCounterTest, ALongListIsFinishedOnTheSlowLane) {
  map(60'000);
  const SlowLane lane;
  MappingCounter counter(machine.open(100), lane.make_group());
  while (counter.count({}, {}).failed_with(Reason::kFirstSample)) std::this_thread::yield();
  EXPECT_EQ(counter.count({}, {})->used, 60'000);
  EXPECT_EQ(counter.count({}, {})->limit, 65'530);
}

TEST_F(MappingCounterTest, AnEmptyListOrAnUnknownLimitIsNoCount) {
  map(0);
  EXPECT_FALSE(MappingCounter(machine.open(100), nullptr).count({}, {}));
  map(10);
  machine.tree.remove("proc/sys/vm/max_map_count");
  EXPECT_TRUE(MappingCounter(machine.open(100), nullptr).count({}, {}).failed_with(Reason::kNotFound));
}

}  // namespace
}  // namespace jvmpulse
