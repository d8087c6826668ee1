#include "sources/jvm/gclog/tail/gc_log_source.h"

#include "tests/sources/jvm/gclog/log_source_fixture.h"

namespace jvmpulse {
namespace {

using GcLogSourceTest = LogSourceFixture;

TEST_F(GcLogSourceTest, FindsTheOpenFileThatTheOptionsName) {
  tree.write("root/app/gc-2026-01-01.log", terse_log(1));
  tree.write("root/app/gc-2026-02-02.log", terse_log(2));
  const FakeJvm jvm(tree, 40, {"java", "-Xlog:gc:gc-%t.log", "Main"});
  jvm.hold_open(4, "root/app/gc-2026-02-02.log");
  EXPECT_EQ(read_unaided(jvm)->pauses.size(), 2U);
  jvm.hide_open_files();
  EXPECT_TRUE(read_unaided(jvm).failed_with(Reason::kGcLogAmbiguous));
}

TEST_F(GcLogSourceTest, WhatProbesHaveReadOutlastsTheFile) {
  tree.write("root/app/gc.log", terse_log(1));
  const FakeJvm jvm(tree, 40, {"java", "-Xlog:gc:gc.log", "Main"});
  GcLogSource source(jvm.process, std::make_shared<LogSlot>());
  EXPECT_EQ(source.read()->pauses.size(), 1U);
  for (const int first : {1, 3}) {
    tree.append("root/app/gc.log", terse_pauses(first, 2));
    EXPECT_FALSE(source.probe());
  }
  tree.write("root/app/gc.log", terse_pauses(5, 1));
  const auto batch = source.read();
  ASSERT_EQ(batch->pauses.size(), 5U);
  EXPECT_TRUE(std::ranges::is_sorted(batch->pauses, {}, &GcPause::end_uptime));
  EXPECT_TRUE(source.read()->pauses.empty());
}

TEST_F(GcLogSourceTest, FindsALogByItsOptionsAloneUnderTheJvmsOwnPid) {
  tree.write("root/logs/gc-pid7.log.0.current", terse_log(3));
  tree.write("root/logs/gc-pid40.log.0.current", terse_log(1));
  const FakeJvm jvm(tree, 40, {"java", "-Xloggc:/logs/gc-%p.log", "Main"});
  jvm.hide_open_files();
  EXPECT_EQ(read_unaided(jvm)->pauses.size(), 3U);
}

TEST_F(GcLogSourceTest, FindsALogByItsContentButOnStandardOutputOnlyIfTheOptionsSaySo) {
  tree.write("root/app/out", terse_log(1));
  tree.write("root/app/app.log", "INFO started\n");
  tree.write("root/app/late", terse_log(2));
  const FakeJvm jvm(tree, 40, {"java", "Main"});
  jvm.hold_open(1, "root/app/out");
  jvm.hold_open(5, "root/app/app.log");
  EXPECT_TRUE(read_unaided(jvm).failed_with(Reason::kNoGcLog));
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

TEST_F(GcLogSourceTest, KeepsToTheOpenFileWhenAToolTakesItsName) {
  const FakeJvm jvm(tree, 40, {"java", "-Xlog:gc:gc.log", "Main"});
  use_own_host(jvm);
  const auto rotate = [&](const std::string& to, const std::string& text, const std::string& held) {
    std::filesystem::rename(tree.path("root/app/gc.log"), tree.path("root/app/" + to));
    tree.write("root/app/gc.log", text);
    tree.remove("proc/40/fd/4");
    jvm.hold_open(4, "root/app/" + held);
  };
  tree.write("root/app/gc.log", terse_log(2));
  jvm.hold_open(4, "root/app/gc.log");
  GcLogSource early(jvm.process, std::make_shared<LogSlot>());
  EXPECT_EQ(ids_within(early, 1), (std::vector{0, 1}));

  rotate("gc.log.0", terse_log(3), "gc.log.0");
  EXPECT_TRUE(ids_within(early, 2).empty());
  tree.append("root/app/gc.log.0", terse_pauses(2, 1));
  GcLogSource late(jvm.process, std::make_shared<LogSlot>());
  EXPECT_EQ(ids_within(early, 1), std::vector{2});
  EXPECT_EQ(ids_within(late, 1), (std::vector{0, 1, 2}));

  rotate("gc.log.1", terse_pauses(3, 1), "gc.log");
  EXPECT_EQ(ids_within(early, 2), std::vector{3});
  EXPECT_EQ(ids_within(late, 2), std::vector{3});
}

}  // namespace
}  // namespace jvmpulse
