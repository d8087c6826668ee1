#include "findings/checkup_collector.h"

#include <gtest/gtest.h>

#include <utility>

#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

Facts readable_facts() {
  Facts facts{.process = ProcessReading{}, .threads = ThreadActivity{}, .jvm_stats = JvmStats{}};
  facts.waits = WaitsReading{.accept_queues = std::vector<AcceptQueue>()};
  facts.resources = ResourceReading{.cgroup = std::optional<CgroupMemory>(), .file_descriptors = Allowance{}};
  return facts;
}

// A JVM of which everything can be read, until a test changes that.
class AllClear : public testing::Test {
 protected:
  Verdict after(int seconds) {
    for (; seconds > 0; --seconds) {
      facts_.now += std::chrono::seconds(1);
      report_ = {};
      collector_->collect(facts_, {}, figures_, report_);
    }
    return figures_.checkup.value().verdict;
  }

  Facts facts_ = readable_facts();
  Figures figures_{.entitlement = EntitlementFigures{}, .pause_stream = PauseStream{}};
  Report report_;
  std::unique_ptr<Collector> collector_ = checkup_plugin().make();
};

TEST_F(AllClear, WaitsUntilAFindingCouldHaveShown) {
  EXPECT_EQ(after(4), Verdict::kWarmingUp);
  EXPECT_EQ(value_in(report_, kAllClear), std::nullopt);
  EXPECT_EQ(after(1), Verdict::kClear);
  EXPECT_EQ(value_in(report_, kAllClear), 1);
  figures_.findings.push_back({.name = "frozen"});
  EXPECT_EQ(after(1), Verdict::kFindings);
  EXPECT_EQ(value_in(report_, kAllClear), 0);
}

TEST_F(AllClear, IsWithheldWhileAnySourceThatMattersIsUnread) {
  const auto withheld_without = [&](auto& source, std::string_view check) {
    const auto readable = std::exchange(source, Problem{Reason::kPermissionDenied});
    EXPECT_EQ(after(10), Verdict::kIncomplete) << check;
    EXPECT_EQ(value_in(report_, kUnchecked, {check, "permission_denied"}), 1);
    source = readable;
    EXPECT_EQ(after(1), Verdict::kClear);
  };
  withheld_without(facts_.process, "cpu");
  withheld_without(facts_.threads, "threads");
  withheld_without(facts_.jvm_stats, "safepoints");
  withheld_without(facts_.waits, "stops");
  withheld_without(facts_.waits->accept_queues, "connections");
  withheld_without(facts_.resources->cgroup, "memory_limit");
  withheld_without(facts_.resources->file_descriptors, "file_descriptors");
  withheld_without(figures_.entitlement, "cpu");
  withheld_without(figures_.pause_stream, "gc_pauses");
}

TEST_F(AllClear, ListsAnExtraThatIsMissing) {
  figures_.jvm.gc = GcKind::kZgc;
  EXPECT_EQ(after(5), Verdict::kClear);
  EXPECT_EQ(figures_.checkup->checks.back().name, "stalls");
  EXPECT_TRUE(figures_.checkup->checks.back().problem);
}

}  // namespace
}  // namespace jvmpulse
