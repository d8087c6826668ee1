#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "exporter/views/stacks/dump_formats.h"
#include "exporter/views/stacks/profile_formats.h"
#include "exporter/views/top/stacks_screen.h"

namespace jvmpulse::stack_formats {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

StackFrame frame_in(const std::string& method, int line = 7) {
  return {std::make_shared<const JavaMethod>(JavaMethod{"shop.Orders", method, "Orders.java"}), line};
}

TakenDump dump_of(std::vector<ThreadStack> threads) {
  return {.origin = {.target = {.name = "shop", .pid = 7}},
          .dump = {.threads = std::move(threads), .virtual_threads = std::optional<VirtualThreads>()}};
}

TakenProfile profile_of(StackProfile profile) {
  profile.period = 10ms;
  return {{.target = {.name = "shop", .pid = 7}}, std::make_shared<const StackProfile>(std::move(profile))};
}

std::string thread_print_of(const TakenDump& taken) {
  std::ostringstream out;
  write_thread_print(taken, out);
  return out.str();
}

ThreadStack runner(int id) {
  return {.java_id = id,
          .tid = 100 + id,
          .name = "runner-" + std::to_string(id),
          .state = JavaState::kRunnable,
          .stack = Problem{.reason = Reason::kThreadRuns}};
}

TEST(ThreadPrint, GivesTheReasonForEachStackLeftOut) {
  TakenDump taken =
      dump_of({runner(1), {.java_id = 2, .stack = Problem{.reason = Reason::kStackUnverified}}});
  taken.running_unsampled = Problem{.reason = Reason::kPerfForbidden};
  taken.dump.virtual_threads = Problem{.reason = Reason::kObjectsMoving};
  taken.dump.deadlocks_unchecked = Problem{.reason = Reason::kObjectsMoving};
  EXPECT_THAT(thread_print_of(taken),
              AllOf(ContainsRegex("RUNNABLE\n   No stack \\(thread_runs\\)[^\n]*PERFMON"),
                    HasSubstr("No stack (stack_unverified)"), HasSubstr("Virtual threads are left out"),
                    HasSubstr("A deadlock may have been missed")));
}

TEST(ThreadPrint, NamesTheOwnerOfASynchronizerAndTheClassOfAnInitialiser) {
  const JavaStack stack{frame_in("find")};
  const std::string text = thread_print_of(
      dump_of({{.java_id = 1,
                .name = "a",
                .state = JavaState::kWaiting,
                .waits_for = LockWait{LockWait::Kind::kPark, {0x10, "Sync"}, 2},
                .stack = stack},
               {.java_id = 2,
                .name = "b",
                .state = JavaState::kRunnable,
                .waits_for = LockWait{LockWait::Kind::kClassInitialiser, {0x20, "shop.Rates"}, 1},
                .stack = stack}}));
  EXPECT_THAT(text, HasSubstr("\tat shop.Orders.find(Orders.java:7)\n"
                              "\t- waiting on the Class initialization monitor for shop.Rates\n\n"
                              "   Locked ownable synchronizers:\n\t- <0x0000000000000010> (a Sync)\n"));
}

TEST(SampledStacks, ARunningThreadGetsItsCommonestStackAndNoClaimAboutLocks) {
  TakenDump taken =
      dump_of({runner(1), runner(2), {.java_id = 3, .tid = 103, .stack = JavaStack{frame_in("waits")}}});
  add_sampled_stacks(taken, {.samples = {{.tid = 101, .count = 9},
                                         {.tid = 101, .stack = {frame_in("seldom")}, .count = 1},
                                         {.tid = 101, .stack = {frame_in("often")}, .count = 5},
                                         {.tid = 103, .stack = {frame_in("later")}, .count = 5}}});
  EXPECT_THAT(thread_print_of(taken),
              AllOf(ContainsRegex("Sampled: [^\n]*\n\tat shop.Orders.often"), HasSubstr("Orders.waits"),
                    Not(HasSubstr("seldom")), Not(HasSubstr("later"))));
  const auto json = nlohmann::json::parse(dump_json(taken).value());
  EXPECT_EQ(json["threads"][0]["sampled"], true);
  EXPECT_TRUE(json["threads"][0]["holds"].is_null());
  EXPECT_EQ(json["groups"][json["threads"][1]["group"].get<std::size_t>()]["reason"], "thread_runs");
}

TEST(DumpJson, HasEachStackOnceAndStopsAtItsLimit) {
  const ThreadStack worker{.name = "worker-1", .stack = JavaStack(100, frame_in("find"))};
  const TakenDump taken = dump_of(std::vector(2000, worker));
  EXPECT_LT(dump_json(taken).value().size(), 500'000U);
  EXPECT_FALSE(dump_json(taken, 100'000));
}

TEST(GroupedDump, SaysWhenVirtualThreadsAreASample) {
  TakenDump taken = dump_of({});
  const ThreadStack parked{
      .java_id = 9, .virtual_state = VirtualState::kParked, .stack = JavaStack{frame_in("call")}};
  taken.dump.virtual_threads =
      std::optional(VirtualThreads{.count = 1400, .sample = {parked, parked}, .unmounted_weight = 700});
  std::ostringstream out;
  write_grouped_dump(taken, out);
  EXPECT_THAT(out.str(), AllOf(ContainsRegex("About 1400 virtual threads: [^\n]*at shop.Orders.call:7"),
                               HasSubstr("estimates")));
}

TEST(ProfileFormats, WeighSamplesByTheirTimeAndCountRecursionOnce) {
  const TakenProfile taken =
      profile_of({.samples = {{.thread_name = "web-1",
                               .stack = {frame_in("walk", 3), frame_in("walk"), frame_in("a;b")},
                               .count = 1,
                               .time = 100ms},
                              {.thread_name = "web-2",
                               .stack = {frame_in("walk", 4), frame_in("walk"), frame_in("a;b")},
                               .count = 20,
                               .time = 200ms},
                              {.thread_name = "GC Thread#0", .count = 10, .time = 100ms}}});
  EXPECT_THAT(
      collapsed_profile(taken),
      ContainsRegex(
          "^\\[web];shop.Orders.a_b;shop.Orders.walk;shop.Orders.walk 30\n\\[GC[^;]*];\\[JVM: gc] 10\n$"));
  EXPECT_THAT(profile_text(taken),
              AllOf(ContainsRegex("50.0% +0.20 s +shop.Orders.walk:4\n"),
                    ContainsRegex("all that it calls\n.*75.0% +0.30 s +shop.Orders.walk\n")));
}

TEST(ProfileFormats, SayWhatIsMissingOrBlurred) {
  StackProfile profile{.samples = {{.stack = {frame_in("find")}, .count = 1, .time = 10ms}},
                       .has_kernel_time = true};
  EXPECT_THAT(profile_text(profile_of(profile)), ContainsRegex("^[^\n]*0.01 s over all threads\n\n"));
  profile.unrooted = 3;
  profile.lost = 2;
  profile.has_kernel_time = false;
  profile.inlining_blurs = true;
  profile.running_unsampled = Problem{.reason = Reason::kLockedMemoryFull};
  for (const auto write : {profile_text, profile_html}) {
    EXPECT_THAT(write(profile_of(profile)), AllOf(HasSubstr("3 samples had"), HasSubstr("2 samples did not"),
                                                  HasSubstr("Time in the kernel"),
                                                  HasSubstr("DebugNonSafepoints"), HasSubstr("IPC_LOCK")));
  }
}

TEST(ProfileFormats, ATruncatedStackDoesNotPassForAWholeOne) {
  const StackProfile profile{.samples = {{.tid = 101,
                                          .thread_name = "web-1",
                                          .stack = {frame_in("walk")},
                                          .time = 10ms,
                                          .is_truncated = true}}};
  EXPECT_EQ(collapsed_profile(profile_of(profile)), "[web];[truncated];shop.Orders.walk 1\n");
  TakenDump taken = dump_of({runner(1)});
  add_sampled_stacks(taken, profile);
  EXPECT_THAT(thread_print_of(taken), HasSubstr("its outer frames are not known"));
}

TEST(ProfileFormats, ANameCannotEndTheFilesScript) {
  const TakenProfile taken =
      profile_of({.samples = {{.stack = {frame_in("</script><b>")}, .count = 1, .time = 10ms}}});
  EXPECT_THAT(profile_html(taken), AllOf(Not(HasSubstr("</script><b>")), HasSubstr("\\u003c/script>")));
}

TEST(StacksScreen, OpensAPoolAndStaysOnItWhenItIsReadAgain) {
  const ThreadStack clerk{.name = "clerk-1", .stack = JavaStack{frame_in("book")}};
  const ThreadStack porter{.name = "porter-1", .stack = JavaStack{frame_in("carry")}};
  StacksScreen screen;
  EXPECT_TRUE(screen.next_frame(Key::kOpen, {80, 24}).body.empty());
  screen.show(pool_stacks_of(dump_of({porter, clerk, clerk})));
  const Frame pools = screen.next_frame(Key::kDown, {80, 24});
  EXPECT_THAT(pools.body.at(pools.chosen_line.value()).text,
              ContainsRegex("^porter +1 .*shop.Orders.carry:7"));
  screen.next_frame(Key::kOpen, {80, 24});
  screen.show(pool_stacks_of(dump_of({porter, porter, clerk})));
  const Frame stacks = screen.next_frame(Key::kPageDown, {30, 24});
  EXPECT_THAT(stacks.body.front().text, HasSubstr("2 threads of porter"));
  EXPECT_EQ(stacks.body.at(stacks.body.size() - 2).text, "    at ~s.carry(Orders.java:7)");
  screen.show(pool_stacks_of(Problem{.reason = Reason::kProcessGone}));
  EXPECT_THAT(screen.next_frame(Key::kDown, {80, 1}).body.at(0).text, HasSubstr("has ended"));
}

}  // namespace
}  // namespace jvmpulse::stack_formats
