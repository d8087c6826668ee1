#include "sources/jvm/output/output_source.h"

#include "tests/sources/jvm/gclog/log_source_fixture.h"

namespace jvmpulse {
namespace {

class OutputSourceTest : public LogSourceFixture {
 protected:
  static constexpr const char* kError =
      "Exception in thread \"acceptor\" java.lang.OutOfMemoryError: Metaspace\n";

  OutputSourceTest() {
    jvm.process->host = *Host::open(
        tree.path("proc"), tree.path(), [this] { return clock; }, tree.path("host/var/log"));
  }

  void redirect(const std::string& text) const {
    tree.write("root/app/out", text);
    jvm.hold_open(1, "root/app/out");
    jvm.hold_open(2, "root/app/out");
  }

  OutputReading read() {
    clock += std::chrono::seconds(5);
    return *source.read();
  }

  std::chrono::nanoseconds clock = std::chrono::hours(1);
  FakeJvm jvm{tree, 40, {"java", "Main"}};
  OutputSource source{jvm.process};
};

TEST_F(OutputSourceTest, GivesEachErrorOnceThroughATruncation) {
  redirect(kError);
  const OutputReading first = read();
  EXPECT_EQ(first.backlog.size(), 1U);
  EXPECT_TRUE(first.errors.empty() && first.has_both_streams);
  tree.append("root/app/out", kError);
  EXPECT_EQ(read().errors.size(), 1U);
  EXPECT_TRUE(read().errors.empty());
  tree.write("root/app/out", kError);
  EXPECT_EQ(read().errors.size(), 1U);
}

TEST_F(OutputSourceTest, ReadsOnlyTheEndOfALongFileOrAFlood) {
  const auto chatter = [](std::uint64_t bytes) { return std::string(bytes, '.') + '\n'; };
  redirect(kError + chatter(OutputFile::kBacklogBytes));
  EXPECT_TRUE(read().backlog.empty());
  tree.append("root/app/out", kError + chatter(OutputFile::kBytesPerReading) +
                                  "java.lang.OutOfMemoryError: Java heap space\n");
  const OutputReading flood = read();
  ASSERT_EQ(flood.errors.size(), 1U);
  EXPECT_EQ(flood.errors[0].kind, OutOfMemoryKind::kHeap);
}

TEST_F(OutputSourceTest, LeavesOutWhatTheJvmBeforeItPrinted) {
  redirect(kError);
  age("root/app/out", 60);
  jvm.start_now();
  const OutputReading first = read();
  EXPECT_TRUE(first.backlog.empty() && first.errors.empty());
}

TEST_F(OutputSourceTest, ReadsAPipeOnlyWhereARuntimeHasCopiedIt) {
  tree.link("proc/40/fd/1", "pipe:[8469]");
  tree.link("proc/40/fd/2", "pipe:[8470]");
  EXPECT_TRUE(OutputSource(jvm.process).read().failed_with(Reason::kOutputNotInFile));

  jvm.process->container.container_id = std::string(64, 'a');
  const std::string log = "host/var/log/pods/shop_api-0_4fb0/app/0.log";
  tree.write(log, "");
  tree.link("host/var/log/containers/api-0_shop_app-" + std::string(64, 'a') + ".log", log.substr(4));
  EXPECT_TRUE(read().has_both_streams);
  std::filesystem::rename(tree.path(log), tree.path(log + ".20260101-100000"));
  tree.write(log, std::string("2026-01-01T10:00:00.123456789Z stderr F ") + kError);
  read();
  const OutputReading rotated = read();
  ASSERT_EQ(rotated.errors.size(), 1U);
  EXPECT_EQ(rotated.errors[0].form, ErrorForm::kUncaught);
}

}  // namespace
}  // namespace jvmpulse
