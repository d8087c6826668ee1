#include "sources/linux/proc/machine_source.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace jvmpulse {
namespace {

TEST(MachineSource, AHugeStealCounterCostsNeitherTheOtherTimesNorItsOwnSteps) {
  const FileTree tree;
  MachineSource source(*Host::open(tree.path(), tree.path()));
  const auto read = [&](const std::string& times) {
    tree.write("stat", "cpu  " + times + " 0 0\ncpu0 0\ncpu1 0\n");
    return source.read()->cpu;
  };
  const MachineStat first = read("52000 0 8000 940000 300 0 100 1650000000000");
  const MachineStat fallen = read("52080 0 8020 940100 300 0 100 1649300000000");
  EXPECT_EQ(fallen.online_cpus, 2);
  EXPECT_EQ(fallen.busy - first.busy, ClockTicks(100));
  EXPECT_EQ(fallen.idle - first.idle, ClockTicks(100));
  EXPECT_EQ(fallen.steal, ClockTicks(0));
  EXPECT_EQ(read("52080 0 8020 940100 300 0 100 1649300000007").steal, ClockTicks(7));
  EXPECT_EQ(read("52080 0 8020 940100 300 0 100 18446744073709551615").steal, ClockTicks(7));
}

}  // namespace
}  // namespace jvmpulse
