#include "collectors/gc/g1/g1_log_model.h"

#include <algorithm>
#include <utility>

#include "collectors/gc/g1/g1_evacuation_input.h"
#include "collectors/gc/g1/g1_metrics.h"

namespace jvmpulse {
namespace {

constexpr double kFromMs = 1e-3;
constexpr double kFromPerMs = 1e3;

std::string_view kind_label(Phase phase) { return phase == Phase::kMixed ? "mixed" : "young"; }

// JDK 8 and 11 lack the merge phase that these two series are defined by; these are the nearest quantities.
void report_stand_ins(const G1Evacuation& input, G1Analytics& analytics) {
  if (input.merge_ms && input.card_backlog >= G1PauseModel::kMinCardsForCost) {
    analytics.report(G1Series::kMergeCost, input.phase, *input.merge_ms / *input.card_backlog);
  }
  if (input.scanned_cards && input.remset_merged_cards > 0) {
    analytics.report(G1Series::kScanFraction, input.phase, *input.scanned_cards / *input.remset_merged_cards);
  }
}

}  // namespace

G1LogModel::G1LogModel(int gc_threads, std::optional<double> jvm_start)
    : model_({.priors = {.gc_threads = gc_threads}, .start_s = jvm_start}) {}

void G1LogModel::learn(const GcPause& pause, const GcStep& step) {
  const PauseSpan span{.duration_ms = pause.duration.count() / kFromMs, .end_s = step.end};
  if (pause.g1) {
    learn_evacuation(pause, span);
  } else if (pause.kind == PauseKind::kRemark) {
    model_.learn_remark(span);
  } else if (pause.kind == PauseKind::kCleanup) {
    model_.learn_cleanup(span);
  } else {
    model_.learn_full(span);
  }
}

void G1LogModel::learn_evacuation(const GcPause& pause, const PauseSpan& span) {
  const G1Evacuation input = evacuation_of(pause);
  model_.learn_evacuation(span, input);
  if (pause.g1->region_bytes) region_bytes_ = pause.g1->region_bytes;
  if (input.failed) return;

  updates_remembered_sets_ |= pause.g1->updates_remembered_sets;
  if (updates_remembered_sets_) report_stand_ins(input, model_.analytics());
  const auto add = [&](PhasedSequence& sequence, std::optional<double> sample) {
    if (sample) sequence.add(input.phase, *sample);
  };
  add(copied_bytes_, pause.copied_bytes ? pause.copied_bytes : pause.g1->surviving_bytes);
  add(young_regions_, input.young_regions);
  add(merge_ms_, input.merge_ms);
  add(scan_ms_, input.scan_ms);
  add(copy_ms_, input.copy_ms);
  if (input.phase != Phase::kMixed) return;
  had_mixed_ = true;
  if (input.old_regions) old_regions_.add(*input.old_regions);
}

std::vector<G1PredictedPause> G1LogModel::report(double sigma, Report& report) {
  predictor_ = Predictor(sigma);
  model_.analytics().set_sigma(sigma);
  constexpr Phase kAny = Phase::kYoung;
  if (region_bytes_) {
    const double scale = kFromPerMs * static_cast<double>(*region_bytes_);
    report.add(kG1PredictedEdenFill, learnt(G1Series::kEdenFillRate, kAny, scale));
  }
  report.add(kG1PredictedRefineRate, learnt(G1Series::kRefineRate, kAny, kFromPerMs));
  report.add(kG1PredictedDirtyRate, learnt(G1Series::kDirtyRate, kAny, kFromPerMs));
  report.add(kG1PredictedRegionCost, learnt(G1Series::kYoungRegionCost, kAny, kFromMs), {"young"});
  report.add(kG1PredictedRegionCost, learnt(G1Series::kOldRegionCost, kAny, kFromMs), {"old"});
  report.add(kG1PredictedFixedCost, learnt(G1Series::kFixedCost, kAny, kFromMs));
  report.add(kG1PredictedPause, learnt(G1Series::kRemark, kAny, kFromMs), {"remark"});
  report.add(kG1PredictedPause, learnt(G1Series::kCleanup, kAny, kFromMs), {"cleanup"});
  std::vector<G1PredictedPause> predictions;
  for (const Phase phase : {Phase::kYoung, Phase::kMixed}) {
    if (phase == Phase::kMixed && !had_mixed_) continue;
    report_series(phase, report);
    if (auto pause = report_pause(phase, report)) predictions.push_back(std::move(*pause));
  }
  return predictions;
}

void G1LogModel::report_series(Phase phase, Report& report) const {
  const std::string_view kind = kind_label(phase);
  for (const auto& [metric, series] : {std::pair(&kG1PredictedPendingCards, G1Series::kCardBacklog),
                                       std::pair(&kG1PredictedRemsetCards, G1Series::kRemsetCards)}) {
    if (const auto cards = learnt(series, phase)) report.add(*metric, Prediction{*cards}.whole(), {kind});
  }
  if (const auto share = learnt(G1Series::kScanFraction, phase)) {
    report.add(kG1PredictedScanRatio, std::min(*share, 1.0), {kind});
  }
  report.add(kG1PredictedMergeCost, learnt(G1Series::kMergeCost, phase, kFromMs), {kind});
  report.add(kG1PredictedScanCost, learnt(G1Series::kScanCost, phase, kFromMs), {kind});
  report.add(kG1PredictedCopyCost, learnt(G1Series::kCopyCost, phase, kFromMs), {kind});
  report.add(kG1PredictedCopiedBytes, predict(copied_bytes_, phase), {kind});
}

std::optional<G1PredictedPause> G1LogModel::report_pause(Phase phase, Report& report) const {
  // Without the parallel work, the fixed cost would pass for what drives the pause.
  if (!predict(copy_ms_, phase)) return std::nullopt;
  const auto known = [&](G1Series series) { return model_.analytics().is_learnt(series, phase); };
  // The logged cards and bytes of a mixed pause already include those of its old regions.
  G1CollectionSet set{.phase = phase,
                      .eden_regions = predict(young_regions_, phase).value_or(0),
                      .bytes_from_eden = predict(copied_bytes_, phase).value_or(0)};
  if (phase == Phase::kMixed && known(G1Series::kOldRegionCost)) {
    set.old.push_back({.count = predictor_.predict(old_regions_).non_negative()});
  }
  const G1PausePrediction pause = model_.predict_pause(set);
  const bool cards_known = !updates_remembered_sets_ && known(G1Series::kCardBacklog);

  G1PredictedPause predicted{.kind = kind_label(phase)};
  double total_ms = 0;
  const auto add_part = [&](std::string_view part, std::optional<double> ms) {
    if (ms) predicted.parts.push_back({part, *ms * kFromMs});
    total_ms += ms.value_or(0);
  };
  add_part("card_merge",
           cards_known && known(G1Series::kMergeCost) ? pause.merge_ms : predict(merge_ms_, phase));
  add_part("card_scan", cards_known && known(G1Series::kScanCost) ? pause.scan_ms : predict(scan_ms_, phase));
  add_part("object_copy", known(G1Series::kCopyCost) ? pause.copy_ms : predict(copy_ms_, phase));
  if (known(G1Series::kYoungRegionCost)) add_part("regions", pause.regions_ms);
  if (known(G1Series::kFixedCost)) add_part("fixed", pause.fixed_ms);
  predicted.seconds = total_ms * kFromMs;
  for (const G1PausePart& part : predicted.parts)
    report.add(kG1PredictedPausePart, part.seconds, {predicted.kind, part.name});
  report.add(kG1PredictedPause, predicted.seconds, {predicted.kind});
  return predicted;
}

std::optional<double> G1LogModel::learnt(G1Series series, Phase phase, double scale) const {
  if (!model_.analytics().is_learnt(series, phase)) return std::nullopt;
  return model_.analytics().predict(series, phase) * scale;
}

std::optional<double> G1LogModel::predict(const PhasedSequence& sequence, Phase phase) const {
  const DecayingSequence& basis = sequence.basis(phase);
  return basis.count() > 0 ? std::optional(predictor_.predict(basis).non_negative()) : std::nullopt;
}

}  // namespace jvmpulse
