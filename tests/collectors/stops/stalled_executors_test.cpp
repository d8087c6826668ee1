#include "collectors/stops/stalled_executors.h"

#include <gtest/gtest.h>

namespace jvmpulse {
namespace {

// After how many seconds a full executor counts as stalled, if within ten minutes.
std::optional<int> seconds_until_stalled(int workers, int arrivals_a_second, int seconds_a_task) {
  StalledExecutors executors;
  for (int second = 0; second < 600; ++second) {
    const int finished = second / seconds_a_task;
    const PoolLoadFigures load{.executors = {{.pool = {Role::kApp, "mail"},
                                              .workers = workers,
                                              .busy = workers,
                                              .queued = 100 + second * arrivals_a_second}}};
    const ThreadFigures threads{.pools = {{.name = "mail", .total_cpu_seconds = 1 + 1e-5 * finished}}};
    if (executors.update(load, threads, std::chrono::seconds(second))) return second;
  }
  return std::nullopt;
}

TEST(StalledExecutors, OneThatFinishesNothingIsStalledAndSoonerIfWorkKeepsComing) {
  EXPECT_EQ(seconds_until_stalled(1, 1, 9999), 20);
  EXPECT_EQ(seconds_until_stalled(8, 0, 9999), 45);
}

TEST(StalledExecutors, OneThatGetsOnOrRunsALongJobIsNot) {
  EXPECT_EQ(seconds_until_stalled(8, 5, 15), std::nullopt);
  EXPECT_EQ(seconds_until_stalled(8, 0, 40), std::nullopt);
  EXPECT_EQ(seconds_until_stalled(1, 0, 9999), std::nullopt);
}

}  // namespace
}  // namespace jvmpulse
