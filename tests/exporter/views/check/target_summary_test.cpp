#include "exporter/views/check/target_summary.h"

#include <gmock/gmock.h>

#include <sstream>

namespace jvmpulse {
namespace {

class TargetSummaryTest : public testing::Test {
 protected:
  std::string summary(std::optional<std::size_t> columns = {}) const {
    std::ostringstream text;
    summarize_target(target, TextWriter(text, columns));
    return text.str();
  }

  TargetSnapshot target{.identity = {.name = "shop", .pid = 7}, .collected = {}};
  Collected& collected = target.collected;
};

TEST_F(TargetSummaryTest, TellsEachProblemOnceAndOnlyThoseOfCollectorsThatCanBeMended) {
  collected.figures.jvm = {.vm = "hotspot", .gc = GcKind::kG1};
  const Problem refused{Reason::kOtherGid, "closed"};
  collected.sources = {{&Facts::process, "process CPU", State::ok()},
                       {&Facts::limits, "CPU limits", refused},
                       {&Facts::threads, "threads", State::ok()},
                       {&Facts::profile, "CPU profiles", State::ok()},
                       {&Facts::jvm_stats, "hsperfdata", refused},
                       {&Facts::gc_log, "GC log", Problem{Reason::kNone, "/logs/gc.log"}}};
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
  auto& pools = collected.figures.threads.emplace().pools;
  pools.push_back({Role::kVm, "idle", 1, 0.001});
  EXPECT_THAT(summary(),
              testing::HasSubstr("No pool uses CPU. Their threads may be waiting for work, or stuck."));
  pools.push_back({.name = "unattributed", .cores = 0.25});
  pools.push_back({Role::kApp, "worker", 4, 1.5, 0.9});
  EXPECT_EQ(summary(), R"(shop (pid 7)

  Busiest pools        role  cores  threads  busiest thread
  worker               app    1.50        4             90%
  unattributed         app    0.25        -               -
)");
}

TEST_F(TargetSummaryTest, BreaksLinesBetweenWordsOnlyAndKeepsOutsideTextFromTheTerminal) {
  collected.figures.findings.push_back(
      {"slow", "Slow", "Pool \x1b[2J\nis busy.", "Add -XX:+AVeryLongFlagIndeed to it."});
  EXPECT_EQ(summary(30), R"(shop (pid 7)

  Finding      Slow (slow,
               warning)
               Pool ?[2J?is
               busy.
               Fix: Add
                    -XX:+AVeryLongFlagIndeed
                    to it.
)");
}

}  // namespace
}  // namespace jvmpulse
