#include "collectors/gc/g1/g1_collector.h"

#include "base/text.h"
#include "tests/support/log_collector_fixture.h"

namespace jvmpulse {
namespace {

class G1Plugin : public LogCollectorTest<g1_model_plugin> {
 protected:
  // After this many equal pauses, the priors have decayed away.
  static constexpr int kSettled = 200;
  static constexpr std::string_view kBasicLines =
      "  Pre Evacuate Collection Set: 0.50ms\n"
      "  Merge Heap Roots: 1.00ms\n"
      "  Evacuate Collection Set: 7.00ms\n"
      "  Post Evacuate Collection Set: 1.00ms\n"
      "  Other: 0.50ms\n"
      "Eden regions: 8->0(8)\n"
      "Survivor regions: 2->2(2)\n"
      "Old regions: 5->6\n";

  static std::string detailed_lines(double copy_ms) {
    return fmt::format(
        "Start choosing CSet. Pending cards: 2000 target pause time: 30.00ms\n"
        "Added young regions to CSet. Eden: 8 regions, Survivors: 2 regions, predicted eden time: 3.00ms, "
        "predicted base time: 8.00ms\n"
        "    Remembered Sets (ms): Min: 0, Avg: 0.40, Max: 1, Diff: 1, Sum: 0.80, Workers: 2\n"
        "      Merged Cards Min: 0, Avg: 1000.0, Max: 1, Diff: 1, Sum: 2000, Workers: 2\n"
        "    Log Buffers (ms): Min: 0, Avg: 0.60, Max: 1, Diff: 1, Sum: 1.20, Workers: 2\n"
        "      Dirty Cards: Min: 0, Avg: 1000.0, Max: 1, Diff: 1, Sum: 2000, Workers: 2\n"
        "    Scan Heap Roots (ms): Min: 0, Avg: 3.00, Max: 1, Diff: 1, Sum: 6.00, Workers: 2\n"
        "      Scanned Cards: Min: 0, Avg: 1500.0, Max: 1, Diff: 1, Sum: 3000, Workers: 2\n"
        "    Object Copy (ms): Min: 0, Avg: {:.2f}, Max: 1, Diff: 1, Sum: 8.00, Workers: 2\n"
        "      Copied Bytes Min: 0, Avg: 500000.0, Max: 1, Diff: 1, Sum: 1000000, Workers: 2\n{}",
        copy_ms, kBasicLines);
  }

  // Writes `count` pauses of 10 ms, one a second, each with `lines` before its last line.
  Reason tick_pauses(int count, std::string_view variant, std::string_view lines) {
    std::string text = next_id_ == 0 ? "[0.005s] Using G1\n[0.005s] Heap Region Size: 1M\n" : "";
    for (const int end = next_id_ + count; next_id_ < end; ++next_id_) {
      for (std::string_view rest = lines; !rest.empty();) {
        text += fmt::format("[{}.000s] GC({}) {}\n", next_id_ + 1, next_id_, next_line(rest));
      }
      text += pause_line(next_id_, next_id_ + 1, fmt::format("Young {} 20M->9M(64M)", variant), 10);
    }
    return tick(text);
  }

  int next_id_ = 0;
};

TEST_F(G1Plugin, ExportsUnitCostsInBaseUnits) {
  EXPECT_EQ(tick_pauses(kSettled, "(Normal)", detailed_lines(4)), Reason::kNone);
  EXPECT_NEAR(value(kG1PredictedScanCost, {"young"}), 1e-6, 1e-12);
  EXPECT_NEAR(value(kG1PredictedMergeCost, {"young"}), 0.25e-6, 1e-12);
  EXPECT_NEAR(value(kG1PredictedCopyCost, {"young"}), 4e-9, 1e-15);
  EXPECT_NEAR(value(kG1PredictedScanRatio, {"young"}), 0.5, 1e-6);
  EXPECT_NEAR(value(kG1PredictedEdenFill), 8 * 1024 * 1024 / 0.99, 1);
  EXPECT_EQ(value(kG1PredictedPendingCards, {"young"}), 2000);
}

TEST_F(G1Plugin, ThePartsOfASteadyPauseAddUpToIt) {
  tick_pauses(kSettled, "(Normal)", detailed_lines(4));
  EXPECT_NEAR(value(kG1PredictedPausePart, {"young", "card_merge"}), 0.001, 2e-6);
  EXPECT_NEAR(value(kG1PredictedPausePart, {"young", "card_scan"}), 0.003, 2e-6);
  EXPECT_NEAR(value(kG1PredictedPausePart, {"young", "object_copy"}), 0.004, 2e-6);
  EXPECT_NEAR(value(kG1PredictedPausePart, {"young", "fixed"}), 0.002, 2e-6);
  EXPECT_NEAR(value(kG1PredictedPause, {"young"}), 0.010, 4e-6);
}

TEST_F(G1Plugin, KeepsYoungAndMixedApart) {
  tick_pauses(kSettled, "(Normal)", detailed_lines(4));
  EXPECT_EQ(value(kG1PredictedPause, {"mixed"}), kAbsent);
  tick_pauses(10, "(Mixed)", detailed_lines(8));
  EXPECT_NEAR(value(kG1PredictedCopyCost, {"young"}), 4e-9, 1e-15);
  EXPECT_NEAR(value(kG1PredictedCopyCost, {"mixed"}), 8e-9, 1e-15);
}

TEST_F(G1Plugin, ExportsPhaseTimesAndWhatTheJvmExpected) {
  tick_pauses(3, "(Normal)", detailed_lines(4));
  EXPECT_DOUBLE_EQ(value(kG1Phase, {"evacuate"}), 0.021);
  EXPECT_DOUBLE_EQ(value(kG1WorkerPhase, {"object_copy"}), 0.012);
  EXPECT_DOUBLE_EQ(value(kG1JvmPredictedPause, {"young"}), 0.011);
  EXPECT_DOUBLE_EQ(value(kG1PauseGoal), 0.030);
}

TEST_F(G1Plugin, ABasicLogGivesWhatItHasInputsForAndNoPrior) {
  EXPECT_EQ(tick_pauses(kSettled, "(Normal)", kBasicLines), Reason::kTooLittleLogDetail);
  EXPECT_NEAR(value(kG1PredictedFixedCost), 0.002, 1e-9);
  EXPECT_EQ(value(kG1PredictedCopiedBytes, {"young"}), 3 * 1024 * 1024);
  for (const Metric* metric :
       {&kG1PredictedScanCost, &kG1PredictedCopyCost, &kG1PredictedRefineRate, &kG1PredictedRegionCost,
        &kG1PredictedPause, &kG1PredictedPausePart, &kG1PauseGoal}) {
    EXPECT_EQ(value(*metric), kAbsent) << metric->name;
  }
}

TEST_F(G1Plugin, HasNothingForAnotherCollector) {
  EXPECT_EQ(tick("[0.005s] Using Serial\n"), Reason::kOtherCollector);
  EXPECT_TRUE(report_.samples.empty());
}

TEST(WithoutALog, OnlyAJvmThatWouldGainFromOneIsToldOfIt) {
  for (const char* name : {"g1_model", "copy_scan"}) {
    for (const auto& [gc, reason] :
         {std::pair(GcKind::kG1, Reason::kNoGcLog), {GcKind::kSerial, Reason::kOtherCollector}}) {
      Report report;
      const Facts facts{.jvm_stats = JvmStats{.gc = gc}, .gc_log = Problem{.reason = Reason::kNoGcLog}};
      EXPECT_EQ(LoneCollector(name).collect(facts, {}, report).reason, reason) << name;
    }
  }
}

}  // namespace
}  // namespace jvmpulse
