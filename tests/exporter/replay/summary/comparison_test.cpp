#include "exporter/replay/summary/comparison.h"

#include <gmock/gmock.h>

namespace jvmpulse {
namespace {

TEST(Comparison, PathsAreToldApartByThePartThatDiffers) {
  EXPECT_THAT(differing_parts({"/var/log/before/jvm/gc.log", "other.log", "/var/log/after/jvm/gc.log"}),
              testing::ElementsAre("before", "other.log", "after"));
  EXPECT_THAT(differing_parts({"a/gc.log", "a/b/gc.log"}), testing::ElementsAre("a", "a/b"));
  EXPECT_THAT(differing_parts({"a/gc.log", "gc.log"}), testing::ElementsAre("a/gc.log", "gc.log"));
}

}  // namespace
}  // namespace jvmpulse
