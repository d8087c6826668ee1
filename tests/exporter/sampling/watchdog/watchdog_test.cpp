#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <stop_token>

#include "exporter/sampling/watchdog/guarded_read.h"
#include "tests/support/tasks.h"

namespace jvmpulse {
namespace {

struct GatedReader {
  explicit GatedReader(std::shared_future<void> opened) : gate(std::move(opened)) {}

  Result<int> read() {
    gate.get();
    return ++reads;
  }

  std::shared_future<void> gate;
  int reads = 0;
};
using GatedRead = GuardedRead<GatedReader, int>;

// Ticks until the source answers, since any read may outlast a short patience on a busy machine.
Result<int> first_answer(Watchdog& watchdog, GatedRead& source, GatedRead* before = nullptr) {
  for (;; std::this_thread::yield()) {
    std::vector<Job> jobs;
    if (before != nullptr) before->schedule(jobs);
    source.schedule(jobs);
    watchdog.run(std::move(jobs));
    if (auto answer = source.take(); !answer.failed_with(Reason::kBlocked)) return answer;
  }
}

TEST(WatchdogConcurrent, AHungReadBlocksOnlyItsOwnSourceAndLosesNothing) {
  std::promise<void> shut;
  std::promise<void> open;
  open.set_value();
  GatedRead hung(shut.get_future().share());
  GatedRead healthy(open.get_future().share());
  Watchdog watchdog(std::chrono::milliseconds(20), std::chrono::hours(1));
  for (int tick = 1; tick <= 3; ++tick) {
    EXPECT_EQ(first_answer(watchdog, healthy, &hung).optional(), tick);
    EXPECT_TRUE(hung.take().failed_with(Reason::kBlocked));
  }
  shut.set_value();
  EXPECT_EQ(first_answer(watchdog, hung).optional(), 1);
  EXPECT_EQ(first_answer(watchdog, hung).optional(), 2);
}

TEST(WatchdogConcurrent, RoundsGoOnPastAHungReadUntilOneThrows) {
  std::promise<void> shut;
  GatedRead hung(shut.get_future().share());
  int rounds = 0;
  const Watchdog::Round round{.begin =
                                  [&] {
                                    std::vector<Job> jobs;
                                    hung.schedule(jobs);
                                    return std::optional(jobs);
                                  },
                              .end =
                                  [&] {
                                    EXPECT_TRUE(hung.take().failed_with(Reason::kBlocked));
                                    if (++rounds == 3) throw std::length_error("enough");
                                  }};
  EXPECT_THROW(Watchdog(std::chrono::milliseconds(20)).repeat(round), std::length_error);
  EXPECT_EQ(rounds, 3);
  shut.set_value();
  Watchdog watchdog(std::chrono::milliseconds(20));
  EXPECT_EQ(first_answer(watchdog, hung).optional(), 1);
}

// Whether the watchdog waits for a job that is ready to run all the time.
bool waits_out_busy_job(Watchdog& watchdog, std::chrono::nanoseconds length) {
  const auto has_ended = std::make_shared<std::atomic<bool>>();
  std::stop_source stop;
  watchdog.run({[has_ended, length, token = stop.get_token()] {
    burn({.stop = token, .deadline = steady_now() + length});
    *has_ended = true;
  }});
  const bool has_waited = *has_ended;
  stop.request_stop();
  EXPECT_TRUE(comes_true([&] { return has_ended->load(); }));
  return has_waited;
}

TEST(WatchdogConcurrent, AJobThatIsReadyToRunGetsLongerButNotForEver) {
  Watchdog lenient(std::chrono::milliseconds(20), std::chrono::hours(1));
  // Any thread may be caught asleep, as in a page fault.
  EXPECT_TRUE(comes_true([&] { return waits_out_busy_job(lenient, std::chrono::milliseconds(300)); }));
  Watchdog strict(std::chrono::milliseconds(20), std::chrono::milliseconds(60));
  EXPECT_FALSE(waits_out_busy_job(strict, std::chrono::hours(1)));
}

TEST(WatchdogConcurrent, WhatAReadThrowsBecomesItsProblem) {
  GatedRead broken(std::promise<void>().get_future().share());
  Watchdog watchdog(std::chrono::minutes(1));
  EXPECT_TRUE(first_answer(watchdog, broken).failed_with(Reason::kInternalError));
}

}  // namespace
}  // namespace jvmpulse
