#include "collectors/sources/gclog/tail/gc_log_source.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "collectors/sources/gclog/locate/log_assigner.h"
#include "tests/support/fake_jvm.h"

namespace jvmpulse {
namespace {

std::string terse_log(int pauses) {
  std::string text = "[0.004s][info][gc] Using G1\n";
  for (int id = 0; id < pauses; ++id) {
    text += fmt::format(
        "[{0}.500s][info][gc] GC({0}) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) 1.500ms\n", id);
  }
  return text;
}

class GcLogSourceTest : public testing::Test {
 protected:
  static Result<GcLogBatch> read_unaided(const FakeJvm& jvm) {
    return GcLogSource(jvm.process, std::make_shared<LogSlot>()).read();
  }

  LogClaimant claimant(const FakeJvm& jvm, bool chosen = false) const {
    return {jvm.process, chosen, patterns, std::make_shared<LogSlot>()};
  }

  // How many pauses the slot's log has, or -1 if it has none.
  static int pauses_given(const std::shared_ptr<LogSlot>& slot) {
    const auto batch = GcLogSource(nullptr, slot).read();
    return batch ? static_cast<int>(batch->pauses.size()) : -1;
  }

  void age(const std::string& name) const {
    std::filesystem::last_write_time(tree.path(name),
                                     std::filesystem::file_time_type::clock::now() - std::chrono::seconds(5));
  }

  const FileTree tree;
  const std::vector<std::string> patterns{tree.path("volume/*.log")};
  LogAssigner assigner;
};

TEST_F(GcLogSourceTest, FindsTheOpenFileThatTheOptionsName) {
  tree.write("root/app/gc-2026-01-01.log", terse_log(1));
  tree.write("root/app/gc-2026-02-02.log", terse_log(2));
  const FakeJvm jvm(tree, 40, {"java", "-Xlog:gc:gc-%t.log", "Main"});
  jvm.hold_open(4, "root/app/gc-2026-02-02.log");
  EXPECT_EQ(read_unaided(jvm)->pauses.size(), 2U);
  jvm.hide_open_files();
  EXPECT_TRUE(read_unaided(jvm).failed_with(Reason::kGcLogAmbiguous));
}

TEST_F(GcLogSourceTest, FindsALogByItsOptionsAloneUnderTheJvmsOwnPid) {
  tree.write("root/logs/gc-pid7.log.0.current", terse_log(3));
  tree.write("root/logs/gc-pid40.log.0.current", terse_log(1));
  const FakeJvm jvm(tree, 40, {"java", "-Xloggc:/logs/gc-%p.log", "Main"});
  jvm.hide_open_files();
  EXPECT_EQ(read_unaided(jvm)->pauses.size(), 3U);
}

TEST_F(GcLogSourceTest, FindsALogByItsContentButNeverOnStandardOutput) {
  tree.write("root/app/out", terse_log(1));
  tree.write("root/app/app.log", "INFO started\n");
  tree.write("root/app/late", terse_log(2));
  const FakeJvm jvm(tree, 40, {"java", "-verbose:gc", "Main"});
  jvm.hold_open(1, "root/app/out");
  jvm.hold_open(5, "root/app/app.log");
  EXPECT_TRUE(read_unaided(jvm).failed_with(Reason::kGcLogOnStdout));
  EXPECT_NE(read_unaided(jvm).problem().detail.find("root/app/out, which --gc-log"), std::string::npos);
  jvm.hold_open(6, "root/app/late");
  EXPECT_EQ(read_unaided(jvm)->pauses.size(), 2U);
}

TEST_F(GcLogSourceTest, FindsOpenJ9sRingAndItsTraceUnaided) {
  const std::string three_pauses = read_text(source_path("tests/fuzz/seeds/openj9_xml/gencon.xml"));
  tree.write("root/logs/verbosegc.001.log", three_pauses);
  tree.write("root/logs/verbosegc.002.log", "");
  tree.write("root/app/tgc.log", read_text(source_path("tests/fuzz/seeds/openj9_tgc/scavenge.txt")));
  const FakeJvm jvm(
      tree, 40,
      {"java", "-Xverbosegclog:/logs/verbosegc.%seq.log,2,3", "-Xtgc:parallel,file=tgc.log", "Main"},
      Vm::kOpenJ9);
  jvm.hold_open(4, "root/logs/verbosegc.002.log");
  jvm.hold_open(5, "root/app/tgc.log");
  GcLogSource source(jvm.process, std::make_shared<LogSlot>());
  const GcLogBatch backlog = *source.read();
  EXPECT_EQ(backlog.pauses.size(), 3U);
  EXPECT_EQ(backlog.scavenges.size(), 1U);

  tree.append("root/logs/verbosegc.002.log", three_pauses);
  tree.write("root/logs/verbosegc.001.log",
             three_pauses.substr(0, three_pauses.find("<exclusive-start id=\"13")));
  EXPECT_EQ(source.read()->pauses.size(), 4U);
}

TEST_F(GcLogSourceTest, LeavesAFifoUnopened) {
  const FakeJvm jvm(tree, 40, {"java", "-Xlog:gc:gc.log", "Main"});
  EXPECT_TRUE(read_unaided(jvm).failed_with(Reason::kGcLogNotWritten));
  ASSERT_EQ(::mkfifo(tree.path("root/app/gc.log").c_str(), 0600), 0);
  EXPECT_TRUE(read_unaided(jvm).failed_with(Reason::kGcLogIsPipe));
  const auto targets = assigner.assign({tree.path("root/app/gc.log")}, {});
  EXPECT_TRUE(GcLogSource(nullptr, targets.at(0).slot).read().failed_with(Reason::kGcLogIsPipe));
}

TEST_F(GcLogSourceTest, SpreadsABacklogOverTicksAndReportsTheLag) {
  tree.write("volume/gc.log", terse_log(3000));
  GcLogSource source(nullptr, assigner.assign(patterns, {}).at(0).slot);
  const GcLogBatch first = *source.read();
  EXPECT_FALSE(first.caught_up);
  EXPECT_GT(first.bytes_behind, 0U);
  const GcLogBatch second = *source.read();
  EXPECT_TRUE(second.caught_up);
  EXPECT_EQ(second.bytes_behind, 0U);
  EXPECT_EQ(first.pauses.size() + second.pauses.size(), 3000U);
}

TEST_F(GcLogSourceTest, ARingOfOverAThousandFilesIsOneLogButAPidIsNoPartOfIt) {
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

TEST_F(GcLogSourceTest, AGivenLogGoesToTheJvmThatHoldsItOpen) {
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

TEST_F(GcLogSourceTest, AGivenLogGoesByOptionsWhereOpenFilesAreClosedAndToNoneOnATie) {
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

TEST_F(GcLogSourceTest, TheOneChosenProcessGetsTheOneGivenLog) {
  tree.write("volume/gc.log", terse_log(2));
  const FakeJvm sleeper(tree, 40, {"sleep", "100"}, Vm::kNone);
  EXPECT_EQ(assigner.assign(patterns, {claimant(sleeper)}).size(), 1U);
  const LogClaimant chosen = claimant(sleeper, true);
  EXPECT_TRUE(assigner.assign(patterns, {chosen}).empty());
  EXPECT_EQ(pauses_given(chosen.slot), 2);
}

TEST_F(GcLogSourceTest, ALogWithoutAJvmKeepsItsNameThroughRestarts) {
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

TEST_F(GcLogSourceTest, FoldersNameTheLogsThatOnlyTheyTellApart) {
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

}  // namespace
}  // namespace jvmpulse
