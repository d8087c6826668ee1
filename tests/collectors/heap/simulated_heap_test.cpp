#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "collectors/limits/resources_collector.h"
#include "tests/collectors/heap/simulated_jvm.h"

namespace jvmpulse {
namespace {

constexpr const char* kOpenCarts = "static shop.Carts.open";
constexpr std::array<GcKind, 3> kTracedCollectors{GcKind::kG1, GcKind::kParallel, GcKind::kSerial};

SimulatedJvm::Course level_course(double size) {
  return [=](double) { return size; };
}

// It takes the 900 MiB that are left in `seconds`.
SimulatedJvm::Course leak_course(double seconds, double from = 0) {
  return [=](double time) { return 900 * std::max(0.0, time - from) / seconds; };
}

void expect_no_heap_finding(const SimulatedJvm& jvm) {
  ASSERT_FALSE(jvm.finding()) << jvm.now << ": " << jvm.finding()->evidence;
  ASSERT_FALSE(value_in(jvm.report, kHeapExhaustion));
  ASSERT_FALSE(value_in(jvm.report, kResourceExhaustion, {"heap"}));
}

TEST(SimulatedHeap, ALeakIsNamedBeforeAThirdOfItsTimeAndStandsToTheEnd) {
  for (const double seconds : {150.0, 1800.0, 3 * 86400.0}) {
    SimulatedJvm jvm(GcKind::kG1, std::max(1.0, seconds / 600));
    jvm.holders[kOpenCarts] = leak_course(seconds);
    jvm.garbage_per_second = level_course(900 / seconds);
    jvm.noise = 0.02;
    jvm.run_until(0.3 * seconds);
    jvm.run_until(0.97 * seconds, [&] {
      ASSERT_EQ(jvm.finding().value_or(Diagnosis{}).subject, kOpenCarts) << jvm.now << " of " << seconds;
      if (jvm.now > 0.55 * seconds) return;
      EXPECT_FALSE(jvm.is_critical());
      EXPECT_NEAR(value_in(jvm.report, kHeapExhaustion).value_or(0) / (seconds - jvm.now), 1, 0.15)
          << jvm.now;
    });
    EXPECT_TRUE(jvm.is_critical()) << seconds;
  }
}

TEST(SimulatedHeap, TheFindingAndTheSeriesNameTheHolder) {
  SimulatedJvm jvm(GcKind::kG1, 5);
  jvm.holders[kOpenCarts] = leak_course(3600);
  jvm.run_until(1800);
  EXPECT_THAT(
      jvm.finding().value().evidence,
      testing::MatchesRegex("The heap grows by 15 MiB a minute and is full in 30 minutes. 100% of the growth "
                            "is held by static shop.Carts.open > ConcurrentHashMap > byte.. "
                            ".4[0-9]{2},000 carts.."));
  EXPECT_THAT(jvm.finding()->remedy, testing::Not(testing::HasSubstr("jcmd")));
  EXPECT_EQ(value_in(jvm.report, kHeapHolder, {"static shop.Catalog.items"}), 100 * SimulatedJvm::kMib);
  EXPECT_NEAR(value_in(jvm.report, kHeapTraced).value_or(0) / SimulatedJvm::kMib, 520, 30);
  EXPECT_EQ(value_in(jvm.report, kHeapTraces), jvm.requests);
}

TEST(SimulatedHeap, AFastLeakIsFoundAfterHoursOfGarbage) {
  for (const GcKind collector : kTracedCollectors) {
    SimulatedJvm jvm(collector, 5);
    jvm.garbage_per_second = level_course(2);
    jvm.holders[kOpenCarts] = leak_course(600, 7200);
    jvm.run_until(7200 + 170);
    EXPECT_EQ(jvm.finding().value_or(Diagnosis{}).subject, kOpenCarts) << collector.name();
  }
}

TEST(SimulatedHeap, ALeakIsFoundBesideALargerCacheThatComesAndGoes) {
  SimulatedJvm jvm(GcKind::kG1, 2);
  jvm.holders["shop.Report.rows"] = [](double time) { return 4 * std::fmod(time, 47); };
  jvm.holders[kOpenCarts] = leak_course(2000, 200);
  jvm.run_until(200 + 560);
  jvm.run_until(1400, [&] { ASSERT_EQ(jvm.finding().value_or(Diagnosis{}).subject, kOpenCarts) << jvm.now; });
}

TEST(SimulatedHeap, ALeakThatSlowsStandsAndOneThatStopsEnds) {
  SimulatedJvm jvm(GcKind::kG1, 2);
  jvm.holders[kOpenCarts] = [](double time) {
    return std::min(time, 300.0) + std::clamp(time - 300, 0.0, 600.0) / 3;
  };
  jvm.run_until(280);
  jvm.run_until(900, [&] { ASSERT_TRUE(jvm.finding()) << jvm.now; });
  EXPECT_NEAR(value_in(jvm.report, kHeapGrowth).value_or(0) / SimulatedJvm::kMib, 1.0 / 3, 0.05);
  jvm.run_until(1600);
  jvm.run_until(4000, [&] { expect_no_heap_finding(jvm); });
}

TEST(SimulatedHeap, ItTakesTwoTracesToShowThatALeakWasFreed) {
  SimulatedJvm jvm(GcKind::kSerial, 5);
  jvm.holders[kOpenCarts] = leak_course(1800);
  jvm.run_until(600);
  jvm.holders[kOpenCarts] = level_course(50);
  for (const int before = jvm.requests; jvm.requests == before;) jvm.run_until(jvm.now + 1);
  EXPECT_TRUE(jvm.finding());
  for (const int before = jvm.requests; jvm.requests == before;) jvm.run_until(jvm.now + 1);
  EXPECT_FALSE(jvm.finding());
}

TEST(SimulatedHeap, AThinnedTraceDoesNotTakeBackWhatOldCollectionsShow) {
  SimulatedJvm jvm(GcKind::kG1, 5);
  jvm.missed_holder = "shop.Customer.history";
  jvm.holders[jvm.missed_holder] = leak_course(1800);
  jvm.run_until(650);
  EXPECT_TRUE(jvm.figures.heap_outlook.suspected_growth);
  jvm.run_until(800);
  jvm.run_until(1700, [&] { ASSERT_TRUE(jvm.finding()) << jvm.now; });
  EXPECT_TRUE(jvm.is_critical());
}

TEST(SimulatedHeap, APastPeakDoesNotHideALeakInTheSameHolder) {
  for (const double peak : {450.0, 680.0}) {
    SimulatedJvm jvm(GcKind::kG1, 3);
    jvm.holders[kOpenCarts] = [=](double time) {
      return time < 120 ? peak * std::clamp((time - 20) / 40, 0.0, 1.0) : leak_course(900, 300)(time);
    };
    jvm.run_until(300);
    EXPECT_FALSE(jvm.finding());
    jvm.run_until(300 + 290);
    EXPECT_EQ(jvm.finding().value_or(Diagnosis{}).subject, kOpenCarts) << peak;
  }
}

TEST(SimulatedHeap, ItIsNotClearWhileASignOfGrowthWaitsForItsTrace) {
  SimulatedJvm jvm(GcKind::kG1, 5);
  jvm.holders[kOpenCarts] = leak_course(900, 100);
  jvm.run_until(100);
  EXPECT_TRUE(jvm.is_clear());
  jvm.traces_come = false;
  jvm.run_until(200);
  EXPECT_FALSE(jvm.is_clear());
}

TEST(SimulatedHeap, ACacheOfSoftReferencesMayFillTheHeap) {
  SimulatedJvm jvm(GcKind::kG1, 5);
  jvm.soft_holder = "shop.Pages.cache";
  jvm.holders[jvm.soft_holder] = leak_course(900);
  jvm.run_until(850, [&] { expect_no_heap_finding(jvm); });
}

TEST(SimulatedHeap, AFullHeapNamesTheLeakAndNotALargerHolder) {
  SimulatedJvm jvm;
  jvm.holders = {{"static shop.Catalog.items", level_course(400)},
                 {kOpenCarts, [](double time) { return std::min(time, 270.0); }}};
  jvm.run_until(900);
  jvm.figures.gc_symptoms.now = {.full_heap = FullHeap{670, 1000, true},
                                 .out_of_memory = OutOfMemoryKind::kHeap};
  for (const char* name : {"heap_full", "out_of_memory"}) {
    EXPECT_EQ(jvm.finding(name).value().subject, kOpenCarts);
    EXPECT_THAT(jvm.finding(name)->evidence,
                testing::HasSubstr("40% of the 670 MiB last traced is held by static"));
  }
}

TEST(SimulatedHeap, GarbageIsNeverALeakAndIsSeldomTraced) {
  for (const GcKind collector : kTracedCollectors) {
    SimulatedJvm jvm(collector, 5);
    jvm.garbage_per_second = level_course(3);
    jvm.noise = 0.02;
    for (const bool with_record : {false, true}) {
      jvm.run_until(jvm.now + 1800, [&] { expect_no_heap_finding(jvm); });
      const int before = jvm.requests;
      jvm.run_until(jvm.now + 1800, [&] { expect_no_heap_finding(jvm); });
      EXPECT_LE(jvm.requests - before, 6) << collector.name();
      jvm.restart_exporter(with_record);
    }
    jvm.run_until(jvm.now + 600, [&] { expect_no_heap_finding(jvm); });
  }
}

TEST(SimulatedHeap, WithoutTracesGarbageIsOnlyANote) {
  SimulatedJvm jvm(GcKind::kSerial);
  jvm.trace_problem = Problem{Reason::kMemoryNotRead};
  jvm.garbage_per_second = level_course(3);
  bool was_suspected = false;
  jvm.run_until(600, [&] {
    expect_no_heap_finding(jvm);
    was_suspected = was_suspected || jvm.figures.heap_outlook.suspected_growth;
  });
  EXPECT_TRUE(was_suspected);
  EXPECT_EQ(jvm.state.reason, Reason::kMemoryNotRead);
  EXPECT_EQ(jvm.requests, 0);
}

TEST(SimulatedHeap, WithoutTracesTheFirstFullCollectionTellsALeakFromItsGarbage) {
  SimulatedJvm jvm(GcKind::kSerial, 5);
  jvm.trace_problem = Problem{Reason::kMemoryNotRead};
  jvm.holders[kOpenCarts] = leak_course(900);
  jvm.garbage_per_second = level_course(0.5);
  jvm.run_until(360, [&] { expect_no_heap_finding(jvm); });
  jvm.run_until(380);
  EXPECT_NEAR(value_in(jvm.report, kHeapGrowth).value_or(0) / SimulatedJvm::kMib, 1, 0.05);
  jvm.run_until(550, [&] { ASSERT_TRUE(jvm.finding()) << jvm.now; });
  EXPECT_TRUE(jvm.is_critical());
}

TEST(SimulatedHeap, WhereTracesFailOldCollectionsConfirmALeakAndFewAreTried) {
  SimulatedJvm jvm(GcKind::kG1, 5);
  jvm.trace_problem = Problem{Reason::kTraceOverBudget};
  jvm.holders[kOpenCarts] = leak_course(3600);
  jvm.run_until(1800);
  EXPECT_THAT(jvm.finding().value().remedy, testing::HasSubstr("jcmd"));
  EXPECT_EQ(jvm.state.reason, Reason::kTraceOverBudget);
  EXPECT_LE(jvm.requests, 6);
}

TEST(SimulatedHeap, AQuietJvmIsTracedOnceAnHourAndNotInItsFirstMinute) {
  SimulatedJvm jvm(GcKind::kG1, 10);
  jvm.holders["shop.Worker.buffer"] = [](double time) { return std::fmod(time, 20) / 100; };
  jvm.run_until(50);
  EXPECT_EQ(jvm.state.reason, Reason::kAwaitingTrace);
  jvm.run_until(3 * 3600);
  EXPECT_EQ(jvm.requests, 3);
}

TEST(SimulatedHeap, CountersThatShowNoUseCallForTracesUnlessTheyAreG1s) {
  for (const GcKind collector : {GcKind::kG1, GcKind::kParallel}) {
    SimulatedJvm jvm(collector, 5);
    jvm.has_filled_a_region = false;
    jvm.run_until(600);
    EXPECT_EQ(jvm.requests > 0, collector == GcKind::kParallel);
  }
}

TEST(SimulatedHeap, AHeapThatSwingsForEverTakesHalfAPercentOfACore) {
  SimulatedJvm jvm(GcKind::kG1, 3);
  jvm.holders["shop.Report.rows"] = [](double time) { return 400 * std::pow(std::sin(time * time), 8); };
  jvm.run_until(1800);
  const int before = jvm.requests;
  jvm.run_until(3600);
  EXPECT_LE((jvm.requests - before) * 0.2, 0.005 * 1800);
}

TEST(SimulatedHeap, RampsThatLevelOffAtHalfTheHeapAreNeverCritical) {
  for (const GcKind collector : kTracedCollectors) {
    for (const double seconds : {60.0, 600.0, 3600.0}) {
      for (const bool is_traced : {true, false}) {
        SimulatedJvm jvm(collector, std::max(1.0, seconds / 100));
        if (!is_traced) jvm.trace_problem = Problem{Reason::kMemoryNotRead};
        jvm.holders["shop.Pages.cache"] = [=](double time) { return 400 * std::min(1.0, time / seconds); };
        jvm.garbage_per_second = level_course(600 / seconds);
        jvm.noise = 0.02;
        SCOPED_TRACE(fmt::format("{} {} s, traced: {}", collector.name(), seconds, is_traced));
        jvm.run_until(3 * seconds, [&] { ASSERT_FALSE(jvm.is_critical()) << jvm.now; });
        EXPECT_FALSE(jvm.finding());
      }
    }
  }
}

TEST(SimulatedHeap, AWeekOfDailyLoadIsNeverCriticalAndWarnsOnlyOnItsFirstDay) {
  constexpr double kDay = 86400;
  const auto load = [](double time) { return (1 - std::cos(2 * std::numbers::pi * time / kDay)) / 2; };
  for (const GcKind collector : {GcKind::kG1, GcKind::kSerial}) {
    for (const bool is_traced : {true, false}) {
      SimulatedJvm jvm(collector, 600);
      if (!is_traced) jvm.trace_problem = Problem{Reason::kMemoryNotRead};
      jvm.holders["shop.Sessions.open"] = [&](double time) { return 400 * load(time); };
      jvm.garbage_per_second = [&](double time) { return 0.01 + 0.05 * load(time); };
      jvm.noise = 0.02;
      SCOPED_TRACE(fmt::format("{}, traced: {}", collector.name(), is_traced));
      jvm.run_until(7 * kDay, [&] {
        ASSERT_FALSE(jvm.is_critical()) << jvm.now;
        if (is_traced && jvm.now > kDay) expect_no_heap_finding(jvm);
      });
    }
  }
}

TEST(SimulatedHeap, ASlowLeaksWarningIsTheSameWithAndWithoutARestartHalfWay) {
  constexpr double kSeconds = 2 * 86400;
  for (const bool is_traced : {true, false}) {
    const auto first_warning = [&](std::optional<double> restart) {
      SimulatedJvm jvm(GcKind::kG1, 300);
      if (!is_traced) jvm.trace_problem = Problem{Reason::kMemoryNotRead};
      jvm.holders[kOpenCarts] = leak_course(kSeconds);
      while (!jvm.finding() && jvm.now < kSeconds) {
        if (restart && jvm.now >= *restart) {
          jvm.restart_exporter(true);
          restart.reset();
        }
        jvm.run_until(jvm.now + 1);
      }
      const double warned_at = jvm.now;
      jvm.run_until(kSeconds / 2);
      const Diagnosis before = jvm.finding().value();
      jvm.restart_exporter(true);
      jvm.run_until(jvm.now + 1);
      EXPECT_EQ(jvm.finding().value_or(Diagnosis{}).subject, before.subject);
      EXPECT_NEAR(value_in(jvm.report, kHeapExhaustion).value_or(0), kSeconds - jvm.now, 0.01 * kSeconds);
      return warned_at;
    };
    const double undisturbed = first_warning(std::nullopt);
    // Traces are up to an hour apart.
    EXPECT_NEAR(first_warning(undisturbed / 2), undisturbed, 3600) << is_traced;
  }
}

}  // namespace
}  // namespace jvmpulse
