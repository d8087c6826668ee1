#include "sources/jvm/gclog/tail/rotation.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

TEST(Rotations, KnowWhatEachRotatorAdds) {
  for (const char* name : {"gc.log", "gc.log.gz", "gc.log.3", "gc.log.003.gz", "gc.log.1400.current",
                           "gc.log-20260101", "gc.log-2026010112.gz", "gc.log.20260101-120000.gz"}) {
    EXPECT_EQ(Rotations({"gc.log", name}).live_name_of(name), "gc.log") << name;
  }
}

TEST(Rotations, LeaveOtherNamesWhole) {
  for (const char* name :
       {"", "7", ".7", "logs/.7", "logs.7/gc", "gc.log.", "gc-7", "gc.current", "gc.log.4711",
        "gc.log.99999999999999999999", "gc.log-202601011200", "gc.log.20260101-120000"}) {
    EXPECT_EQ(Rotations({name}).live_name_of(name), name);
  }
}

TEST(Rotations, TakeALongNumberForAPlaceOnlyInARingThatLong) {
  std::vector<std::string> names{"gc.log.4711"};
  for (int number = 0; number < 1100; ++number) names.push_back("gc.log." + std::to_string(number));
  EXPECT_EQ(Rotations(names).live_name_of("gc.log.1099"), "gc.log");
  EXPECT_EQ(Rotations(names).live_name_of("gc.log.4711"), "gc.log.4711");
  EXPECT_EQ(Rotations({"gc.log.4711", "gc.log.4712.current"}).live_name_of("gc.log.4711"), "gc.log");
}

TEST(Rotations, TakeAShortNumberForAPidIfItHasARingOfItsOwn) {
  EXPECT_EQ(Rotations({"gc.log.7", "gc.log.7.0"}).live_name_of("gc.log.7"), "gc.log.7");
}

}  // namespace
}  // namespace jvmpulse
