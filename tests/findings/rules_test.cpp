#include "tests/support/rules.h"

#include <gmock/gmock.h>

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(FindingRules, APauseMustLastLongerThanASignalToBeFrozen) {
  Figures figures{.stops = StopFigures{.stop = OngoingStop{StopCause::kSignal, 1}}};
  EXPECT_THAT(diagnosis_of("frozen", figures).value().remedy, HasSubstr("kill -CONT"));
  figures.stops->stop->cause = StopCause::kGcPause;
  EXPECT_FALSE(diagnosis_of("frozen", figures));
  figures.stops->stop->seconds = 12;
  EXPECT_EQ(diagnosis_of("frozen", figures).value().evidence,
            "A GC pause has lasted 12 s and has not ended.");
}

TEST(FindingRules, SlowSafepointsAreBlamedOnLoopsOnlyWhereLoopsDoNotPoll) {
  Figures figures{.jvm = {.version = "17.0.15", .gc = GcKind::kParallel},
                  .stops = StopFigures{.stopped_time = StoppedTime{.longest_sync_seconds = 4}}};
  EXPECT_THAT(diagnosis_of("slow_safepoints", figures).value().remedy, HasSubstr("UseCountedLoopSafepoints"));
  figures.jvm.gc = GcKind::kG1;
  EXPECT_THAT(diagnosis_of("slow_safepoints", figures).value().remedy, HasSubstr("SafepointTimeout"));
  figures.throttling = {.ratio = 0.9};
  EXPECT_FALSE(diagnosis_of("slow_safepoints", figures));
}

TEST(FindingRules, ACompilerThatWasGivenUpIsFoundAndOneThatWasNeverOnIsNot) {
  const Facts facts{.hotspot = HotSpotReading()};
  const auto answer_for = [&](const Result<CompilerState>& state) {
    return rule_named("compiler_disabled").judge(facts, {.hotspot = {.compiler = state}});
  };
  EXPECT_THAT(answer_for(CompilerState::kOff).diagnosis.value().evidence, HasSubstr("for good"));
  EXPECT_TRUE(answer_for(CompilerState::kStopped).diagnosis);
  EXPECT_FALSE(answer_for(CompilerState::kNeverOn).diagnosis || answer_for(CompilerState::kOn).diagnosis);
  EXPECT_EQ(answer_for(Problem{Reason::kUnknownVmLayout}).problem.value().reason, Reason::kUnknownVmLayout);
}

TEST(FindingRules, WhatCouldNotBeReadIsUncheckedWithItsOwnReason) {
  const Facts facts{.hotspot = HotSpotReading{.buffers = BufferPools()}};
  const Problem problem{Reason::kTooLarge};
  Figures figures{.threads = ThreadFigures(),
                  .locks = LockFigures{.unchecked = problem},
                  .pool_load = PoolLoadFigures{.unchecked = problem},
                  .hotspot = {.direct_memory_unread = problem},
                  .stops = StopFigures()};
  for (const char* name : {"deadlock", "pool_saturated", "pool_stuck", "direct_memory_running_out"}) {
    EXPECT_EQ(rule_named(name).judge(facts, figures).problem.value_or(Problem()).reason, problem.reason)
        << name;
  }
}

TEST(FindingRules, NoRemedyAdvisesAFlagThatIsSet) {
  Figures figures{.jvm = {.version = "17.0.15", .gc = GcKind::kG1},
                  .stops = StopFigures{.stopped_time = StoppedTime{.longest_sync_seconds = 4}}};
  figures.gc_symptoms.now.emplace().collections.at(static_cast<std::size_t>(GcTrigger::kExplicit)) = {20, 1};
  for (const auto& [finding, flag] :
       {std::pair{"explicit_gc", "ExplicitGCInvokesConcurrent"}, {"slow_safepoints", "SafepointTimeout"}}) {
    Facts facts;
    EXPECT_THAT(diagnosis_of(finding, figures, facts).value().remedy, HasSubstr(flag));
    facts.options = LaunchOptions{.switches = {{flag, true}}};
    EXPECT_THAT(diagnosis_of(finding, figures, facts).value().remedy, testing::Not(HasSubstr(flag)));
  }
}

TEST(FindingRules, AnAcceptQueueThatDrainsIsNoFinding) {
  Figures figures{.stops = StopFigures{.accept_backlog = AcceptBacklog{8080, 90, 101, 5}}};
  EXPECT_THAT(diagnosis_of("accept_queue_growing", figures).value().evidence, HasSubstr("90 connections"));
  figures.stops->accept_backlog->connections = 20;
  EXPECT_FALSE(diagnosis_of("accept_queue_growing", figures));
}

TEST(FindingRules, SwapMattersOnlyWhileItIsReadBack) {
  Figures figures;
  figures.memory = {.process = ProcessMemory{.swapped = 300 << 20}, .major_faults_per_second = 0.5};
  EXPECT_FALSE(diagnosis_of("swapping", figures));
  figures.memory->major_faults_per_second = 250;
  EXPECT_THAT(diagnosis_of("swapping", figures).value().evidence,
              HasSubstr("300 MiB of its memory are in swap"));
  figures.memory->container = {.working_set = 1e9, .limit = 1e9};
  EXPECT_THAT(diagnosis_of("swapping", figures).value().remedy, HasSubstr("memory limit"));
  figures.memory->process->swapped = 0;  // it reads mapped files
  EXPECT_FALSE(diagnosis_of("swapping", figures));
}

TEST(FindingRules, ADeploymentAndItsRollbackAreNoRestartLoop) {
  Figures figures;
  auto& exits = figures.life.earlier_exits;
  exits = {{{.reason = ExitReason::kOrderly}, 1min}, {{.reason = ExitReason::kOrderly}, 5min}};
  EXPECT_FALSE(diagnosis_of("restart_loop", figures));
  exits.assign(2, {{.reason = ExitReason::kOutOfMemoryError, .lifetime = 110s}, 2min});
  EXPECT_EQ(diagnosis_of("restart_loop", figures).value().evidence,
            "It has ended 2 times in the last 15 minutes. Ended by an OutOfMemoryError, after 110 s.");
  exits.back().ago = 20min;
  EXPECT_FALSE(diagnosis_of("restart_loop", figures));
}

}  // namespace
}  // namespace jvmpulse
