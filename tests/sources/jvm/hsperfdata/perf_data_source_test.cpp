#include "sources/jvm/hsperfdata/perf_data_source.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>

#include "tests/support/fake_counters.h"
#include "tests/support/fake_jvm.h"
#include "tests/support/tasks.h"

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

// A JVM that collects once before each read, and by its own clock fifty times a second.
class BusyCounters final : public CounterStore {
 public:
  explicit BusyCounters(std::shared_ptr<std::atomic<int>> reads) : reads_(std::move(reads)) {}

  Result<std::string_view> read_at(std::uint64_t /*offset*/, std::span<char> buffer) const override {
    const std::string young = "sun.gc.collector.0.";
    const std::int64_t entry = counters_.number(young + "lastExitTime") + 19'000'000;
    counters_.add(young + "invocations", 1).add(young + "time", 1'000'000);
    counters_.set(young + "lastEntryTime", entry).set(young + "lastExitTime", entry + 1'000'000);
    ++*reads_;
    return std::string_view(buffer.data(), counters_.bytes().copy(buffer.data(), buffer.size()));
  }
  const std::string& path() const override { return path_; }

 private:
  std::shared_ptr<std::atomic<int>> reads_;
  std::string path_ = "memory";
  mutable FakeCounters counters_ = FakeCounters("jdk8-parallel")
                                       .set("sun.gc.collector.0.invocations", 5000)
                                       .set("sun.gc.collector.0.time", 5'000'000'000)
                                       .set("sun.gc.collector.0.lastExitTime", 100'000'000'000);
};

TEST(PerfDataSourceConcurrent, ReadsBetweenTicksGoOnBesideLongAndHungTasks) {
  SlowLane lane;
  const auto tasks = lane.make_group();
  const auto busy = tasks->start(task_of([](const StepBudget& budget) {
    burn(budget);
    return NextStep::in_turn();
  }));
  const auto hung = tasks->start(task_of([](const StepBudget& budget) {
    comes_true([&] { return budget.stop.stop_requested(); });
    return NextStep::none();
  }));

  auto ourselves = Process::open(*Host::open("/proc", "/sys"), ::getpid());
  ourselves->vm = Vm::kHotSpot;
  ourselves->arguments = {"java", "-XX:+PerfDisableSharedMem", "Main"};
  const auto reads = std::make_shared<std::atomic<int>>();
  const auto open = [reads](const Process& /*process*/) -> Result<std::unique_ptr<CounterStore>> {
    return {std::make_unique<BusyCounters>(reads)};
  };
  PerfDataSource source(std::make_shared<const Process>(std::move(*ourselves)), nullptr, open, tasks);
  ASSERT_TRUE(source.read(ReadMemory::kYes));

  const int before = *reads;
  ASSERT_TRUE(comes_true([&] { return *reads >= before + 10; }));
  const auto pauses = *source.read(ReadMemory::kYes)->pauses;
  EXPECT_GT(pauses.size(), 10);
  for (const CountedPause& pause : pauses) EXPECT_EQ(pause.count, 1);
  EXPECT_TRUE(busy.is_running() && hung.is_running());
}

}  // namespace
}  // namespace jvmpulse
