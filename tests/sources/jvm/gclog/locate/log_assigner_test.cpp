#include "sources/jvm/gclog/locate/log_assigner.h"

#include "tests/sources/jvm/gclog/log_source_fixture.h"

namespace jvmpulse {
namespace {

class LogAssignerTest : public LogSourceFixture {
 protected:
  LogClaimant claimant(const FakeJvm& jvm, bool chosen = false) const {
    return {jvm.process, chosen, patterns, std::make_shared<LogSlot>()};
  }

  // How many pauses the slot's log has, or -1 if it has none.
  static int pauses_given(const std::shared_ptr<LogSlot>& slot) {
    const auto batch = GcLogSource(nullptr, slot).read();
    return batch ? static_cast<int>(batch->pauses.size()) : -1;
  }
};

TEST_F(LogAssignerTest, ARingOfOverAThousandFilesIsOneLogButAPidIsNoPartOfIt) {
  for (int number = 0; number < 1100; ++number)
    tree.write(fmt::format("volume/gc.log.{}", number), terse_log(1));
  for (const bool has_neighbour : {false, true}) {
    if (has_neighbour) tree.write("volume/gc.log.4711", terse_log(1));
    const auto targets = assigner.assign({tree.path(has_neighbour ? "volume/gc.log" : "volume/gc.log*")}, {});
    ASSERT_EQ(targets.size(), 1U);
    GcLogSource source(nullptr, targets[0].slot);
    std::size_t pauses = 0;
    for (int tick = 0; tick < 3; ++tick) pauses += source.read()->pauses.size();
    EXPECT_EQ(pauses, 1100U);
  }
}

TEST_F(LogAssignerTest, AGivenLogGoesToTheJvmThatHoldsItOpen) {
  tree.write("volume/a.log", terse_log(1));
  tree.write("volume/b.log", terse_log(2));
  tree.write("volume/c.log", terse_log(3));
  const FakeJvm first(tree, 40, {"java", "Main"});
  const FakeJvm second(tree, 41, {"java", "Main"});
  second.hold_open(1, "volume/a.log");
  const std::vector claimants{claimant(first), claimant(second)};
  const auto unowned = assigner.assign(patterns, claimants);
  EXPECT_EQ(pauses_given(claimants[0].slot), -1);
  EXPECT_EQ(pauses_given(claimants[1].slot), 1);
  ASSERT_EQ(unowned.size(), 2U);
  EXPECT_EQ(unowned[1].name, "c");
  EXPECT_EQ(pauses_given(unowned[1].slot), 3);
  EXPECT_EQ(assigner.assign(patterns, {}).size(), 2U) << "a log whose JVM has ended is no new target";
}

TEST_F(LogAssignerTest, AGivenLogGoesByOptionsWhereOpenFilesAreClosedAndToNoneOnATie) {
  tree.write("volume/gc.log", terse_log(2));
  const FakeJvm first(tree, 40, {"java", "-Xlog:gc:/mounted/elsewhere/gc.log", "Main"});
  const FakeJvm twin(tree, 41, first.process->arguments);
  const FakeJvm other(tree, 42, {"java", "-Xlog:gc:other.log", "Main"});
  for (const FakeJvm* jvm : {&first, &twin, &other}) jvm->hide_open_files();
  EXPECT_EQ(assigner.assign(patterns, {claimant(first), claimant(twin)}).size(), 1U);
  const std::vector claimants{claimant(first), claimant(other)};
  EXPECT_TRUE(assigner.assign(patterns, claimants).empty());
  EXPECT_EQ(pauses_given(claimants[0].slot), 2);
}

TEST_F(LogAssignerTest, TheOneChosenProcessGetsTheOneGivenLog) {
  tree.write("volume/gc.log", terse_log(2));
  const FakeJvm sleeper(tree, 40, {"sleep", "100"}, Vm::kNone);
  EXPECT_EQ(assigner.assign(patterns, {claimant(sleeper)}).size(), 1U);
  const LogClaimant chosen = claimant(sleeper, true);
  EXPECT_TRUE(assigner.assign(patterns, {chosen}).empty());
  EXPECT_EQ(pauses_given(chosen.slot), 2);
}

TEST_F(LogAssignerTest, ALogWithoutAJvmKeepsItsNameThroughRestarts) {
  const std::vector<std::string> pattern{tree.path("volume/gc-%p.log")};
  const auto waiting = assigner.assign(pattern, {});
  EXPECT_TRUE(GcLogSource(nullptr, waiting.at(0).slot).read().failed_with(Reason::kGcLogNotFound));
  tree.write("volume/gc-1000.log.0", terse_log(1));
  age("volume/gc-1000.log.0");
  const auto first = assigner.assign(pattern, {});
  EXPECT_EQ(assigner.assign(pattern, {}).at(0).slot, first.at(0).slot);
  tree.write("volume/gc-2000.log", terse_log(2));
  const auto second = assigner.assign(pattern, {});
  ASSERT_EQ(second.size(), 1U);
  EXPECT_EQ(pauses_given(second[0].slot), 2);
  for (const auto* targets : {&waiting, &first, &second}) EXPECT_EQ(targets->at(0).name, "gc");
}

TEST_F(LogAssignerTest, FoldersNameTheLogsThatOnlyTheyTellApart) {
  tree.write("volume/orders/gc.log", terse_log(1));
  tree.write("volume/orders/gc.log.0", terse_log(1));
  tree.write("volume/orders/gc.log.1.gz", "\x1f\x8b");
  tree.write("volume/stock/gc.log", terse_log(1));
  const auto targets =
      assigner.assign({tree.path("volume/*/gc.log*"), tree.path("volume/orders/gc.log.0")}, {});
  ASSERT_EQ(targets.size(), 2U);
  EXPECT_EQ(targets[0].name, "orders-gc");
  EXPECT_EQ(pauses_given(targets[0].slot), 2);
}

TEST_F(LogAssignerTest, TheWholePathSettlesWhatTheFileNameLeavesOpen) {
  tree.write("volume/a/gc.log", terse_log(1));
  tree.write("volume/b/gc.log", terse_log(2));
  const FakeJvm first(tree, 40, {"java", "-Xlog:gc:" + tree.path("volume/a/gc.log"), "Main"});
  const FakeJvm second(tree, 41, {"java", "-Xlog:gc:" + tree.path("volume/b/gc.log"), "Main"});
  for (const FakeJvm* jvm : {&first, &second}) jvm->hide_open_files();
  patterns = {tree.path("volume/*/gc.log")};
  const std::vector claimants{claimant(first), claimant(second)};
  EXPECT_TRUE(assigner.assign(patterns, claimants).empty());
  EXPECT_EQ(pauses_given(claimants[0].slot), 1);
  EXPECT_EQ(pauses_given(claimants[1].slot), 2);
}

TEST_F(LogAssignerTest, TheOneJvmWhoseFilesAreClosedGetsTheOneLogButNotOneOfTwo) {
  tree.write("volume/a.log", terse_log(2));
  const FakeJvm jvm(tree, 40, {"java", "Main"});
  jvm.hide_open_files();
  EXPECT_TRUE(LogAssigner().assign(patterns, {claimant(jvm)}).empty());
  tree.write("volume/b.log", terse_log(2));
  EXPECT_EQ(LogAssigner().assign(patterns, {claimant(jvm)}).size(), 2U);
}

TEST_F(LogAssignerTest, ARuleSettlesALogThatTheCommonPatternMatchesToo) {
  tree.write("volume/a.log", terse_log(1));
  tree.write("volume/b.log", terse_log(2));
  const FakeJvm jvm(tree, 40, {"java", "Main"});
  LogClaimant ruled = claimant(jvm, true);
  ruled.patterns = {tree.path("volume/b.log")};
  EXPECT_EQ(assigner.assign(patterns, {ruled}).size(), 1U);
  EXPECT_EQ(pauses_given(ruled.slot), 2);
}

TEST_F(LogAssignerTest, AJvmThatComesLongAfterItsLogGetsItAtOnce) {
  tree.write("volume/gc.log", terse_log(2));
  for (int tick = 0; tick < 1000; ++tick) assigner.assign(patterns, {});
  const FakeJvm jvm(tree, 40, {"java", "Main"});
  jvm.hold_open(4, "volume/gc.log");
  EXPECT_TRUE(assigner.assign(patterns, {claimant(jvm)}).empty());
}

}  // namespace
}  // namespace jvmpulse
