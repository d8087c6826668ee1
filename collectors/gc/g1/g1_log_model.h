#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "collectors/gc/gc_timeline.h"
#include "model/gc_figures.h"
#include "model/report.h"
#include "predictors/g1_pause_model.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

// G1's pause model, fed from one JVM's log and exported in base units. Only what the log has inputs for is
// exported: the model's priors never stand for a measurement.
class G1LogModel {
 public:
  G1LogModel(int gc_threads, std::optional<double> jvm_start);

  void learn(const GcPause& pause, const GcStep& step);
  std::vector<G1PredictedPause> report(double sigma, Report& report);

 private:
  void learn_evacuation(const GcPause& pause, const PauseSpan& span);
  void report_series(Phase phase, Report& report) const;
  std::optional<G1PredictedPause> report_pause(Phase phase, Report& report) const;
  std::optional<double> learnt(G1Series series, Phase phase, double scale = 1) const;
  std::optional<double> predict(const PhasedSequence& sequence, Phase phase) const;

  G1PauseModel model_;
  Predictor predictor_;
  // The JVM works out the coming collection set from survival rates that it does not log.
  PhasedSequence copied_bytes_;
  PhasedSequence young_regions_;
  DecayingSequence old_regions_;
  // These stand in for a part whose unit cost is unknown: too few cards to measure it, or JDK 8.
  PhasedSequence merge_ms_;
  PhasedSequence scan_ms_;
  PhasedSequence copy_ms_;
  std::optional<std::int64_t> region_bytes_;
  bool updates_remembered_sets_ = false;
  bool had_mixed_ = false;
};

}  // namespace jvmpulse
