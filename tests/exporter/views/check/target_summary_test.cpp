#include "exporter/views/check/target_summary.h"

#include <gmock/gmock.h>

#include <sstream>

#include "collectors/identity/target_info_collector.h"
#include "collectors/threads/threads_collector.h"

namespace jvmpulse {
namespace {

class TargetSummaryTest : public testing::Test {
 protected:
  std::string summary(std::optional<std::size_t> columns = {}) const {
    std::ostringstream text;
    summarize_target(target, TextWriter(text, columns));
    return text.str();
  }

  TargetSnapshot target{.name = "shop", .pid = 7, .collected = {}};
  Collected& collected = target.collected;
};

TEST_F(TargetSummaryTest, TellsEachProblemOnceAndOnlyThoseOfCollectorsThatCanBeMended) {
  collected.report.add(kTargetInfo, 1, {"7", "hotspot", "", "g1"});
  const Problem refused{Reason::kOtherGid, "closed"};
  collected.sources = {{Source::kProcess, State::ok()},
                       {Source::kLimits, refused},
                       {Source::kThreads, State::ok()},
                       {Source::kJvmStats, refused},
                       {Source::kGcLog, Problem{Reason::kNone, "/logs/gc.log"}}};
  collected.outcomes = {{"hsperfdata", refused},
                        {"copy_scan", Problem{Reason::kOtherCollector, ""}},
                        {"mutator_cpu", Problem{Reason::kTooLarge, ""}}};
  EXPECT_EQ(summary(), R"(shop (pid 7, hotspot, g1)
  ok           process CPU, threads
  unavailable  CPU limits, hsperfdata (other_gid)
               The process has jvmpulse's uid but another gid, and the kernel demands both.
               Seen: closed
               Fix: Run jvmpulse with the JVM's gid (securityContext.runAsGroup).
  ok           GC log: /logs/gc.log
  failed       collector mutator_cpu (too_large)
               An input is past its limit.
               Fix: See docs/limits.md.
)");
}

TEST_F(TargetSummaryTest, ListsBusyPoolsBusiestFirst) {
  collected.report.add(kThreadCpuUsage, 0.001, {"vm", "idle"});
  EXPECT_THAT(summary(), testing::HasSubstr("Every pool is idle."));
  collected.report.add(kThreadCpuUsage, 0.25, {"app", "unattributed"});
  collected.report.add(kThreadCpuUsage, 1.5, {"app", "worker"});
  collected.report.add(kThreads, 4, {"app", "worker"});
  collected.report.add(kThreadDutyCycle, 0.9, {"app", "worker", "max"});
  EXPECT_EQ(summary(), R"(shop (pid 7)

  Busiest pools        role  cores  threads  busiest thread
  worker               app    1.50        4             90%
  unattributed         app    0.25        -               -
)");
}

TEST_F(TargetSummaryTest, BreaksLinesBetweenWordsOnlyAndKeepsOutsideTextFromTheTerminal) {
  collected.report.findings.push_back(
      {"slow", "Slow", "Pool \x1b[2J\nis busy.", "Add -XX:+AVeryLongFlagIndeed to it."});
  EXPECT_EQ(summary(30), R"(shop (pid 7)

  Finding      Slow (slow)
               Pool ?[2J?is
               busy.
               Fix: Add
                    -XX:+AVeryLongFlagIndeed
                    to it.
)");
}

}  // namespace
}  // namespace jvmpulse
