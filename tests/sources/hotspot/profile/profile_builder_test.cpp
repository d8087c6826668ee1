#include "sources/hotspot/profile/profile_builder.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class ProfileBuilderTest : public testing::Test {
 protected:
  // A letter for each method, the innermost first.
  JavaStack stack_of(std::string_view letters, int top_line = 0) {
    JavaStack stack;
    for (const char letter : letters) {
      auto& method = methods_[letter];
      if (!method) method = std::make_shared<const JavaMethod>(JavaMethod{.name = {letter}});
      stack.push_back({.method = method, .line = stack.empty() ? top_line : 0});
    }
    return stack;
  }
  void tick(ProfileBuilder& builder, int tid, std::string_view letters, int times) {
    while (times-- > 0) builder.add_tick(tid, stack_of(letters), true);
  }
  // In milliseconds, by "tid letters", with a ~ for a wait.
  static std::map<std::string, std::int64_t> times_in(const StackProfile& profile) {
    std::map<std::string, std::int64_t> times;
    for (const ProfileSample& sample : profile.samples) {
      std::string key = std::to_string(sample.tid) + (sample.is_running ? " " : " ~");
      for (const StackFrame& frame : sample.stack) key += frame.method->name;
      times[key] += std::chrono::round<std::chrono::milliseconds>(sample.time).count();
    }
    return times;
  }
  using Times = decltype(times_in({}));

  std::map<char, std::shared_ptr<const JavaMethod>> methods_;
  ProfileBuilder cpu_{ProfileKind::kCpu, 10ms};
  ProfileBuilder wall_{ProfileKind::kWall, 10ms};
};

TEST_F(ProfileBuilderTest, TicksAlsoStandForThoseThatWereLost) {
  tick(cpu_, 7, "am", 30);
  tick(cpu_, 7, "bm", 10);
  const StackProfile profile = cpu_.finish(1s, {{7, {.clocked = 800ms, .lost = 40, .clocks = 1}}}, 800ms);
  EXPECT_EQ(times_in(profile), (Times{{"7 am", 600}, {"7 bm", 200}}));
  EXPECT_EQ(profile.lost, 40);
}

TEST_F(ProfileBuilderTest, TimeWithNoTicksIsKeptWithNoStack) {
  tick(cpu_, 7, "am", 10);
  cpu_.name(9, "worker-1");
  const std::map<int, SampledTime> times{{7, {.clocked = 500ms, .unclocked = 50ms, .clocks = 1}},
                                         {8, {.unclocked = 300ms}},
                                         {9, {.unclocked = 4ms}},
                                         {10, {.unclocked = 4ms}},
                                         {11, {}}};
  EXPECT_EQ(times_in(cpu_.finish(1s, times, 1s)),
            (Times{{"7 am", 100}, {"7 ", 450}, {"8 ", 300}, {"9 ", 4}, {"0 ", 146}}));
}

TEST_F(ProfileBuilderTest, ThreadsThatUsedLessThanAPeriodCountByTheirTicks) {
  std::map<int, SampledTime> times;
  for (int tid = 1; tid <= 5; ++tid) times[tid] = {.clocked = 2ms, .clocks = 1};
  times[6] = {.clocked = 12ms, .clocks = 1};
  tick(cpu_, 3, "am", 1);
  tick(cpu_, 6, "am", 2);
  EXPECT_EQ(times_in(cpu_.finish(1s, times, 20ms)), (Times{{"3 am", 10}, {"6 am", 12}}));
}

TEST_F(ProfileBuilderTest, TruncatedAndUnverifiedStacksCountAsUnrooted) {
  cpu_.add_tick(7, stack_of("ab"), false);
  cpu_.add_tick(7, {}, false);
  cpu_.add_tick(7, stack_of("ab"), true);
  const StackProfile profile = cpu_.finish(1s, {}, {});
  EXPECT_EQ(profile.unrooted, 2);
  EXPECT_EQ(profile.samples.size(), 3);
  EXPECT_EQ(std::ranges::count(profile.samples, true, &ProfileSample::is_truncated), 1);
}

TEST_F(ProfileBuilderTest, AWallProfileCountsNoTimeTwice) {
  // Thread 7 is in native code half of the time, 8 runs under a quota, and 9 waits.
  for (const char* place : {"nm", "sm"}) {
    wall_.add_dump({.threads = {{.tid = 7, .stack = stack_of(place)},
                                {.tid = 8, .stack = Problem{.reason = Reason::kThreadRuns}},
                                {.tid = 9, .stack = stack_of("wm")},
                                {.tid = 10, .stack = JavaStack{}}}},
                   400ms);
  }
  tick(wall_, 7, "nm", 50);
  tick(wall_, 8, "am", 25);
  const std::map<int, SampledTime> times{{7, {.clocked = 500ms, .clocks = 1}},
                                         {8, {.clocked = 250ms, .queued = 750ms, .clocks = 1}}};
  EXPECT_EQ(times_in(wall_.finish(1s, times, 750ms)),
            (Times{{"7 nm", 500}, {"7 ~sm", 500}, {"8 am", 1000}, {"9 ~wm", 1000}}));
}

TEST_F(ProfileBuilderTest, VirtualThreadsWaitInPlaceOfTheirCarriersAndForThoseNotRead) {
  const VirtualThreads all{.sample = {{.tid = 7, .stack = stack_of("pv")}, {.stack = stack_of("uv")}},
                           .unmounted_weight = 30};
  wall_.add_dump(
      {.threads = {{.tid = 7, .carries = 99, .stack = stack_of("c")}}, .virtual_threads = std::optional(all)},
      1s);
  EXPECT_EQ(times_in(wall_.finish(1s, {}, {})), (Times{{"7 ~pv", 1000}, {"0 ~uv", 30'000}}));
}

TEST_F(ProfileBuilderTest, TooManyStacksAreThinnedAndTheSharesHold) {
  constexpr std::size_t kFewFrames = 600;
  ProfileBuilder builder(ProfileKind::kCpu, 10ms, kFewFrames);
  for (int line = 0; line < 10'000; ++line)
    builder.add_tick(7, stack_of(line % 4 == 0 ? "xam" : "xbm", line), true);
  const StackProfile profile = builder.finish(100s, {}, {});
  EXPECT_TRUE(profile.is_thinned);
  EXPECT_LE(profile.samples.size() * 3, kFewFrames);
  auto times = times_in(profile);
  EXPECT_EQ(times["7 xam"] + times["7 xbm"], 100'000);
  EXPECT_NEAR(static_cast<double>(times["7 xam"]), 25'000, 2'000);
}

TEST_F(ProfileBuilderTest, WhereNothingCanBeThinnedFurtherStacksAreLeftOut) {
  ProfileBuilder builder(ProfileKind::kCpu, 10ms, 4);
  for (const int tid : {7, 8, 9}) tick(builder, tid, "am", 1);
  const StackProfile profile = builder.finish(1s, {}, {});
  EXPECT_EQ(times_in(profile), (Times{{"7 am", 10}, {"8 am", 10}, {"9 ", 10}}));
  EXPECT_EQ(profile.lost, 1);
}

}  // namespace
}  // namespace jvmpulse
