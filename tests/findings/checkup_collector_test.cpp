#include "findings/checkup_collector.h"

#include <gtest/gtest.h>

#include <set>

#include "findings/findings_collector.h"
#include "tests/support/rules.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

class AllClear : public testing::Test {
 protected:
  Verdict with(std::initializer_list<Reason> obstacles, bool are_overdue = false) {
    figures_.checks = {{.check = {"cpu"}}};
    for (const Reason reason : obstacles) figures_.checks.push_back({{"heap"}, Problem{reason}, are_overdue});
    report_ = {};
    checkup_plugin().make()->collect({}, {}, figures_, report_);
    return figures_.verdict.value();
  }

  Figures figures_;
  Report report_;
};

TEST_F(AllClear, TakesEachCheckToBeClearOrSwitchedOff) {
  EXPECT_EQ(with({Reason::kMemoryNotRead}), Verdict::kClear);
  EXPECT_EQ(value_in(report_, kAllClear), 1);
  EXPECT_TRUE(samples_in(report_, kUnchecked).empty());
  figures_.findings.push_back({.name = "frozen"});
  EXPECT_EQ(with({}), Verdict::kFindings);
  EXPECT_EQ(value_in(report_, kAllClear), 0);
}

TEST_F(AllClear, IsWithheldForEveryOtherReasonWhichIsNamed) {
  for (const ReasonInfo& reason : all_reasons()) {
    if (reason.reason == Reason::kNone || reason.reason == Reason::kMemoryNotRead) continue;
    EXPECT_NE(with({reason.reason}), Verdict::kClear) << reason.name;
    EXPECT_NE(value_in(report_, kAllClear), 1) << reason.name;
    EXPECT_EQ(value_in(report_, kUnchecked, {"heap", reason.name}), 1) << reason.name;
  }
}

TEST_F(AllClear, IsAbsentOnlyWhileAnAnswerCanBeExpected) {
  EXPECT_EQ(with({Reason::kFirstSample}), Verdict::kWarmingUp);
  EXPECT_EQ(value_in(report_, kAllClear), std::nullopt);
  EXPECT_EQ(with({Reason::kFirstSample, Reason::kTraceRefused}), Verdict::kIncomplete);
  EXPECT_EQ(with({Reason::kObjectsMoving}, true), Verdict::kIncomplete);
  EXPECT_EQ(value_in(report_, kAllClear), 0);
}

TEST(Checks, NoneThatRestsOnASourceIsMadeWithoutIt) {
  const Problem refused{Reason::kPermissionDenied};
  Facts facts;
  facts.machine = refused;
  facts.process = refused;
  facts.resources = refused;
  facts.threads = refused;
  facts.hotspot = refused;
  facts.jvm_stats = refused;
  facts.gc_log = refused;
  facts.waits = refused;
  facts.stacks = refused;
  facts.heap_trace = refused;
  facts.native_memory = refused;
  Figures figures{.entitlement = refused, .pause_stream = refused};
  Report report;
  findings_plugin().make()->collect(facts, {}, figures, report);

  std::set<std::string_view> listed;
  for (const CheckOutcome& outcome : figures.checks) {
    EXPECT_TRUE(listed.insert(outcome.check.name).second) << outcome.check.name << " has one reason";
    if (outcome.check.name == "restarts") continue;  // which jvmpulse sees for itself
    EXPECT_EQ(outcome.problem.value_or(Problem{}).reason, Reason::kPermissionDenied) << outcome.check.name;
  }
  for (const Rule& rule : all_rules()) EXPECT_TRUE(listed.contains(rule.check.name)) << rule.name;
}

}  // namespace
}  // namespace jvmpulse
