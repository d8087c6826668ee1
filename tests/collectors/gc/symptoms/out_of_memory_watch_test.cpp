#include "collectors/gc/symptoms/out_of_memory_watch.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

// After a minute in which System.gc() runs every `period` seconds, and direct memory is as `share_at` says.
template <typename Share>
GcSymptoms with_unread_output(int period, Share share_at) {
  OutOfMemoryWatch watch;
  watch.look_with({.collector = GcKind::kG1, .output = false});
  for (int second = 1; second <= 60; ++second) {
    if (second % period == 0) watch.add(GcPause{.kind = PauseKind::kFull, .cause = "System.gc()"}, 1, second);
    watch.add(MemoryLevels{.direct_memory = share_at(second)}, second);
  }
  GcSymptoms symptoms;
  watch.describe(symptoms, 60);
  return symptoms;
}

TEST(OutOfMemoryWatch, DirectMemoryThatCollectionsFailToFreeIsFirstADoubtAndThenAnError) {
  const auto full = [](int /*second*/) { return 1.0; };
  const GcSymptoms never = with_unread_output(100, full);
  EXPECT_FALSE(never.out_of_memory || never.suspected_out_of_memory);
  const GcSymptoms once = with_unread_output(40, full);
  EXPECT_FALSE(once.out_of_memory);
  EXPECT_EQ(once.suspected_out_of_memory, OutOfMemoryKind::kDirectMemory);
  EXPECT_EQ(with_unread_output(5, full).out_of_memory, OutOfMemoryKind::kDirectMemory);
  const GcSymptoms freed = with_unread_output(5, [](int second) { return second % 5 == 0 ? 0.2 : 1.0; });
  EXPECT_FALSE(freed.out_of_memory || freed.suspected_out_of_memory);
}

}  // namespace
}  // namespace jvmpulse
