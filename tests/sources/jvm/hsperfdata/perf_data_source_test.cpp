#include "sources/jvm/hsperfdata/perf_data_source.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/fake_jvm.h"

namespace jvmpulse {
namespace {

class PerfDataSourceTest : public testing::Test {
 protected:
  static constexpr const char* kFile = "root/tmp/hsperfdata_app/7";

  void map_file(const std::string& mark = "") const {
    tree.write(kFile, bytes);
    struct stat status {};
    ::stat(tree.path(kFile).c_str(), &status);
    const std::string stacks(40000, '\n');
    jvm.write_proc("maps", fmt::format("{}7f00-7f08 r--s 00000000 08:01 5 /tmp/hsperfdata_app/17\n"
                                       "7f10-7f18 rw-s 00000000 08:01 {}     /tmp/hsperfdata_app/7{}\n",
                                       stacks, status.st_ino, mark));
  }
  Reason reason() const { return PerfDataSource(jvm.process).read().problem().reason; }

  const std::string bytes = read_text(source_path("tests/data/hsperfdata/jdk17-g1"));
  const FileTree tree{{"root/etc/passwd", "root:x:0:0::/:/bin/sh\napp:x:1000:1000::/:/bin/sh\n"}};
  const FakeJvm jvm{tree, 40, {"java", "Main"}};
};

TEST_F(PerfDataSourceTest, ReadsThroughTheRootUnderTheJvmsOwnPidAndOutlivesDeletion) {
  map_file();
  PerfDataSource source(jvm.process);
  EXPECT_EQ(source.read()->version, "17.0.15");
  tree.remove(kFile);
  EXPECT_EQ(source.read()->threads, 6);
}

TEST_F(PerfDataSourceTest, FindsAFileThatAppearsLater) {
  PerfDataSource source(jvm.process);
  EXPECT_TRUE(source.read().failed_with(Reason::kPerfDataNotCreated));
  map_file();
  EXPECT_TRUE(source.read());
}

TEST_F(PerfDataSourceTest, SurvivesTruncation) {
  map_file();
  PerfDataSource source(jvm.process);
  ASSERT_TRUE(source.read());
  tree.write(kFile, bytes.substr(0, 4000));
  EXPECT_TRUE(source.read().failed_with(Reason::kMalformed));
  tree.write(kFile, bytes);
  EXPECT_TRUE(source.read());
}

TEST_F(PerfDataSourceTest, NeverTakesAFileThatTheProcessHasNotMapped) {
  tree.write(kFile, bytes);
  EXPECT_EQ(reason(), Reason::kPerfDataTaken);
}

TEST_F(PerfDataSourceTest, NeverTakesAFileThatReplacedItsOwn) {
  map_file(" (deleted)");
  std::filesystem::rename(tree.path(kFile), tree.path("elsewhere"));
  EXPECT_EQ(reason(), Reason::kPerfDataDeleted);
  tree.write(kFile, bytes);
  EXPECT_EQ(reason(), Reason::kPerfDataTaken);
}

TEST_F(PerfDataSourceTest, NoticesAnotherJvmOverwritingTheFile) {
  map_file();
  PerfDataSource source(jvm.process);
  ASSERT_TRUE(source.read());
  tree.write(kFile, read_text(source_path("tests/data/hsperfdata/jdk8-parallel")));
  EXPECT_TRUE(source.read().failed_with(Reason::kPerfDataTaken));
}

TEST_F(PerfDataSourceTest, FollowsNoLinkOutOfTheRoot) {
  map_file();
  std::filesystem::rename(tree.path(kFile), tree.path("outside"));
  tree.link(kFile, tree.path("outside"));
  EXPECT_EQ(reason(), Reason::kPerfDataDeleted);
}

TEST_F(PerfDataSourceTest, EachCauseOfAbsenceHasItsReason) {
  tree.write("root/etc/passwd", "root:x:0:0::/:/bin/sh\n");
  EXPECT_EQ(reason(), Reason::kNoPasswdEntry);
  jvm.write_proc("environ", "JAVA_TOOL_OPTIONS=-XX:+PerfDisableSharedMem");
  EXPECT_EQ(reason(), Reason::kPerfDataNotShared);
  jvm.process->arguments = {"java", "-XX:-UsePerfData", "Main"};
  EXPECT_EQ(reason(), Reason::kPerfDataOff);
  jvm.process->vm = Vm::kOpenJ9;
  EXPECT_EQ(reason(), Reason::kOpenJ9HasNoPerfData);
  jvm.process->vm = Vm::kNone;
  EXPECT_EQ(reason(), Reason::kNotAJvm);
}

}  // namespace
}  // namespace jvmpulse
