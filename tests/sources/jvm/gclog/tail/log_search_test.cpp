#include "sources/jvm/gclog/tail/log_search.h"

#include <gmock/gmock.h>

#include "tests/sources/jvm/gclog/log_source_fixture.h"

namespace jvmpulse {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class LogSearchTest : public LogSourceFixture {
 protected:
  void start(const std::string& option) {
    jvm.process->arguments = {"java", option, "Main"};
    use_own_host(jvm);
  }

  // The JVM closes its log and opens `name`.
  void reopen(const std::string& name, const std::string& text) const {
    tree.remove("proc/40/fd/4");
    tree.write("root/app/" + name, text);
    jvm.hold_open(4, "root/app/" + name);
  }

  FakeJvm jvm{tree, 40, {}};
  GcLogSource source{jvm.process, std::make_shared<LogSlot>()};
};

TEST_F(LogSearchTest, GoesOnWithTheFileThatTheJvmOpensInPlaceOfItsLog) {
  start("-Xlog:gc:gc.log");
  reopen("gc.log", terse_log(2));
  EXPECT_THAT(ids_within(source, 3), ElementsAre(0, 1));
  tree.append("root/app/gc.log", terse_pauses(2, 1));
  reopen("new.log", terse_pauses(5, 2));
  EXPECT_THAT(ids_within(source, 3), ElementsAre(2, 5, 6));
  EXPECT_EQ(last.info.collector, GcKind::kG1);
  EXPECT_EQ(losses.breaks, 1U);
  EXPECT_THAT(read_unaided(jvm)->path, testing::EndsWith("new.log")) << "also for a jvmpulse that starts now";
}

TEST_F(LogSearchTest, FollowsAFileThatIsMovedJustAfterARotationAndThenTheRingAgain) {
  start("-Xlog:gc:gc.log");
  reopen("gc.log", terse_log(2));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(0, 1));
  std::filesystem::rename(tree.path("root/app/gc.log"), tree.path("root/app/gc.log.0"));
  reopen("saved/moved.log", terse_pauses(2, 2));
  EXPECT_THAT(ids_within(source, 3), ElementsAre(2, 3));
  reopen("gc.log", terse_pauses(4, 1));
  EXPECT_THAT(ids_within(source, 3), ElementsAre(4));
  EXPECT_THAT(ids_within(source, 120), IsEmpty());
}

TEST_F(LogSearchTest, APauseThatTwoLogsHoldComesOnce) {
  start("-Xlog:gc:gc.log");
  reopen("gc.log", terse_log(3));
  tree.write("root/app/second.log", terse_pauses(1, 2));
  age("root/app/gc.log", -1);
  EXPECT_THAT(ids_within(source, 1), ElementsAre(0, 1, 2));
  reopen("second.log", terse_pauses(1, 2));
  EXPECT_THAT(ids_within(source, 3), IsEmpty());
  tree.append("root/app/second.log", terse_pauses(3, 1));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(3));
}

TEST_F(LogSearchTest, StaysWithAQuietLogThatTheJvmStillHasOpen) {
  start("-Dkey=value");
  reopen("gc.log", terse_log(1));
  EXPECT_THAT(ids_within(source, 1), ElementsAre(0));
  tree.write("root/app/other.log", terse_log(1));
  jvm.hold_open(3, "root/app/other.log");
  EXPECT_THAT(ids_within(source, 120), IsEmpty());
  EXPECT_EQ(losses.breaks, 0U);
}

TEST_F(LogSearchTest, FindsALateLogWithinAMinuteAndStaysCaughtUp) {
  start("-Dkey=value");
  EXPECT_THAT(ids_within(source, 3600), IsEmpty());
  reopen("late.log", terse_pauses(100, 3000));
  for (int second = 0; second < 50 && last.pauses.empty(); ++second) ids_within(source, 1);
  EXPECT_FALSE(last.pauses.empty());
  EXPECT_TRUE(last.caught_up);
  EXPECT_GT(last.bytes_behind, 0U);
}

TEST_F(LogSearchTest, LeavesASilentOutputForAFileThatTheJvmOpens) {
  start("-Xlog:gc");
  tree.write("root/app/out", terse_log(1));
  jvm.hold_open(1, "root/app/out");
  EXPECT_THAT(ids_within(source, 1), ElementsAre(0));
  reopen("new.log", terse_pauses(1, 1));
  EXPECT_THAT(ids_within(source, 50), ElementsAre(1));
  EXPECT_FALSE(last.on_stdout);
}

}  // namespace
}  // namespace jvmpulse
