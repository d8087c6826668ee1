#include <gmock/gmock.h>

#include <random>

#include "collectors/gc/gc_pause_metrics.h"
#include "tests/support/lone_collector.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

// A G1 JVM, whose pauses a test gives to the counters and to the log as it likes.
class AuditedLog : public testing::Test {
 protected:
  // A pause of 4 ms that the counters have seen. Returns it as the log would give it.
  GcPause happen(PauseKind kind = PauseKind::kYoung) {
    uptime_ += 0.05s;
    GcPause pause{.kind = kind, .cause = "G1 Evacuation Pause", .duration = 0.004s, .end_uptime = uptime_};
    CountedPause counted{
        .pause = pause, .start_uptime = uptime_ - pause.duration, .is_history = facts.now == 0s};
    if (kind == PauseKind::kMixed) counted.pause.kind = PauseKind::kYoung;
    if (kind == PauseKind::kRemark) counted.pause.kind = PauseKind::kConcurrent;
    counted_.push_back(counted);
    ++happened;
    return pause;
  }

  void happen_and_log(int count) {
    for (; count > 0; --count) log.pauses.push_back(happen());
  }

  void happen_unlogged(int count) {
    for (; count > 0; --count) happen();
  }

  void tick(int count = 1) {
    for (; count > 0; --count) {
      facts.now += 1s;
      facts.wall_time = facts.now + age;
      facts.jvm_stats = JvmStats{.gc = gc, .pauses = std::exchange(counted_, {}), .started_at = 0s};
      facts.gc_log = has_log ? Result<GcLogBatch>(log) : Problem{.reason = Reason::kNoGcLog};
      log.pauses.clear();
      reason = collector_.collect(facts, {}, figures, report).reason;
    }
  }

  std::uint64_t exported() const {
    std::uint64_t count = 0;
    for (const Sample* kind : samples_in(report, kGcPauseSeconds)) count += kind->histogram->count;
    return count;
  }
  std::optional<double> missing() const { return value_in(report, kGcLogLosses, {"missing_pause"}); }
  std::string source() const {
    return std::string(report.labels_of(*samples_in(report, kGcPauseSource).at(0))[0]);
  }

  GcLogBatch log{.info = {.format = GcLogFormat::kUnified, .collector = GcKind::kG1}};
  bool has_log = true;
  GcKind gc = GcKind::kG1;
  Nanos age = 1h;
  std::uint64_t happened = 0;
  Facts facts;
  Figures figures;
  Report report;
  Reason reason = Reason::kNone;

 private:
  LoneCollector collector_{"gc_pauses"};
  std::vector<CountedPause> counted_;
  Seconds uptime_{};
};

TEST_F(AuditedLog, WithoutALogTheCountersGiveEveryPause) {
  has_log = false;
  happen_unlogged(30);
  tick();
  happen_unlogged(2);
  tick();
  EXPECT_EQ(exported(), 32);
  EXPECT_EQ(source(), "counters");
  EXPECT_EQ(reason, Reason::kNone);
  EXPECT_EQ(missing(), std::nullopt);
  EXPECT_EQ(value_in(report, kGcPauseCauses, {"young", "G1 Evacuation Pause"}), 2);
}

TEST_F(AuditedLog, APauseBetweenTheFirstReadingsOfTheCountersAndTheLogCountsOnce) {
  happen_and_log(5);
  log.pauses.push_back({.kind = PauseKind::kYoung, .duration = 0.004s, .end_uptime = 0.3s});
  tick();
  happen_unlogged(1);
  happen_and_log(2);
  tick(5);
  EXPECT_EQ(exported(), 8);
  EXPECT_EQ(missing(), 0);
}

TEST_F(AuditedLog, ALogThatStopsIsFilledInAndSaysSo) {
  happen_and_log(5);
  tick();
  EXPECT_EQ(source(), "log");
  happen_unlogged(7);
  tick(3);
  EXPECT_EQ(exported(), 12);
  EXPECT_EQ(missing(), 7);
  EXPECT_EQ(source(), "counters");
  EXPECT_EQ(reason, Reason::kGcLogLosesPauses);
  happen_and_log(1);
  tick(61);
  EXPECT_EQ(exported(), 13);
  EXPECT_EQ(source(), "log");
  EXPECT_EQ(reason, Reason::kNone);
}

TEST_F(AuditedLog, ALineThatIsALittleLateIsNoLoss) {
  tick();
  const GcPause pause = happen(PauseKind::kMixed);
  tick();
  log.pauses = {pause};
  tick(5);
  EXPECT_EQ(missing(), 0);
  EXPECT_EQ(figures.pauses->kinds.at(0).kind, PauseKind::kMixed);
}

TEST_F(AuditedLog, SerialsYoungCollectionInsideAFullOneIsNoLoss) {
  gc = GcKind::kSerial;
  tick();
  happen();
  log.pauses = {happen(PauseKind::kFull)};
  tick(5);
  EXPECT_EQ(exported(), 1);
  EXPECT_EQ(missing(), 0);
}

TEST_F(AuditedLog, TotalsBeginAtZeroWhenTheLogNoLongerHoldsTheJvmsPast) {
  happen_unlogged(316);
  happen_and_log(227);
  tick();
  EXPECT_EQ(exported(), 0);
  EXPECT_EQ(value_in(report, kGcPausesOmitted), 543);
  EXPECT_EQ(figures.pauses->count, 227);
  happen_and_log(3);
  tick(5);
  EXPECT_EQ(exported(), 3);
  EXPECT_EQ(missing(), 0);
}

TEST_F(AuditedLog, AJvmThatHasJustStartedHasItsWholePast) {
  age = 1s;
  happen_unlogged(4);
  happen_and_log(2);
  tick();
  EXPECT_EQ(exported(), 6);
}

TEST_F(AuditedLog, HoweverLinesAreLostOrLateEachPauseCountsOnce) {
  std::mt19937 random(1);
  tick();
  for (const bool has_uptime : {true, false}) {
    std::vector<GcPause> written;
    for (int second = 0; second < 400; ++second) {
      const bool loses_lines = second % 40 >= 30;
      for (auto left = random() % 6; left > 0; --left) {
        GcPause pause = happen(random() % 5 == 0 ? PauseKind::kRemark : PauseKind::kYoung);
        if (!has_uptime) pause.end_uptime.reset();
        if (!loses_lines && random() % 20 != 0) written.push_back(pause);
      }
      if (second % 50 < 42) log.pauses = std::exchange(written, {});
      tick();
      ASSERT_LE(exported(), happened) << second;
    }
    log.pauses = written;
    tick(4);
    EXPECT_EQ(exported(), happened);
  }
}

TEST_F(AuditedLog, WithoutCountersTheLogsOwnIdsTellOfALoss) {
  log.losses.missing_pauses = 28;
  LoneCollector("gc_pauses").collect({.gc_log = log}, {}, report);
  EXPECT_EQ(missing(), 28);
}

TEST_F(AuditedLog, CountersThatCannotTellPausesSaySo) {
  const Facts shenandoah{.jvm_stats = JvmStats{.gc = GcKind::kShenandoah},
                         .gc_log = Problem{.reason = Reason::kNoGcLog}};
  EXPECT_EQ(LoneCollector("gc_pauses").collect(shenandoah, {}, report).reason, Reason::kCountersLackPauses);
  EXPECT_TRUE(report.samples.empty());
}

}  // namespace

}  // namespace jvmpulse
