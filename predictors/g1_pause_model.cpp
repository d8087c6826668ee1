#include "g1_pause_model.h"

#include <algorithm>

namespace jvmpulse {
namespace {

constexpr double kMsPerSecond = 1000;

std::optional<double> quotient(std::optional<double> dividend, std::optional<double> divisor,
                               double least = 0) {
  if (!dividend || !divisor || *divisor <= 0 || *divisor < least) return std::nullopt;
  return *dividend / *divisor;
}

}  // namespace

G1PauseModel::G1PauseModel(const G1ModelOptions& options)
    : analytics_(options.priors, options.sigma),
      ratios_(options.start_s),
      mark_s_(options.start_s),
      count_failed_pauses_(options.count_failed_pauses) {}

void G1PauseModel::learn_evacuation(const PauseSpan& span, const G1Evacuation& evacuation) {
  constexpr double kShortestGapMs = 1e-7;
  std::optional<double> gap_ms;
  if (span.end_s && mark_s_) gap_ms = (*span.end_s - *mark_s_) * kMsPerSecond - span.duration_ms;
  learn_refinement(evacuation, gap_ms);
  if (!evacuation.failed) {
    if (gap_ms && *gap_ms < kShortestGapMs) gap_ms = 1;
    report(G1Series::kEdenFillRate, evacuation.phase, quotient(evacuation.eden_regions, gap_ms));
    learn_cards(evacuation);
    learn_costs(span, evacuation);
  }
  if (evacuation.failed && !count_failed_pauses_) return;
  note(span);
  mark_s_ = span.end_s;
}

void G1PauseModel::learn_full(const PauseSpan& span) {
  note(span);
  mark_s_ = span.end_s;
}

void G1PauseModel::learn_marking(G1Series series, const PauseSpan& span) {
  report(series, Phase::kYoung, span.duration_ms);
  note(span);
  if (mark_s_) *mark_s_ += span.duration_ms / kMsPerSecond;
}

void G1PauseModel::learn_refinement(const G1Evacuation& evacuation, std::optional<double> gap_ms) {
  const Phase phase = evacuation.phase;
  if (evacuation.cards_refined > 0) {
    report(G1Series::kRefineRate, phase, quotient(evacuation.cards_refined, evacuation.refine_ms));
  }
  if (gap_ms > 1) report(G1Series::kDirtyRate, phase, quotient(evacuation.cards_dirtied, gap_ms));
  report(G1Series::kBufferedCards, phase, evacuation.buffered_cards);
}

void G1PauseModel::learn_cards(const G1Evacuation& evacuation) {
  const Phase phase = evacuation.phase;
  report(G1Series::kCardBacklog, phase, evacuation.card_backlog);
  report(G1Series::kRemsetCards, phase, evacuation.remset_cards);
  report(G1Series::kScanCost, phase,
         quotient(evacuation.scan_ms, evacuation.scanned_cards, kMinCardsForCost));
  if (!evacuation.cards_logged || !evacuation.remset_merged_cards) return;
  const double logged = *evacuation.cards_logged;
  const double merged = *evacuation.remset_merged_cards;
  report(G1Series::kMergeCost, phase, quotient(evacuation.merge_ms, logged + merged, kMinCardsForCost));
  if (!evacuation.scanned_cards) return;
  const double scanned_from_remsets = std::max(0.0, *evacuation.scanned_cards - logged);
  report(G1Series::kScanFraction, phase, quotient(scanned_from_remsets, merged).value_or(0));
}

void G1PauseModel::learn_costs(const PauseSpan& span, const G1Evacuation& evacuation) {
  const Phase phase = evacuation.phase;
  report(G1Series::kCopyCost, phase, quotient(evacuation.copy_ms, evacuation.bytes_moved));
  report(G1Series::kYoungRegionCost, phase, quotient(evacuation.young_overhead_ms, evacuation.young_regions));
  report(G1Series::kOldRegionCost, phase, quotient(evacuation.old_overhead_ms, evacuation.old_regions));
  if (!evacuation.parallel_ms) return;
  report(G1Series::kFixedCost, phase,
         evacuation.phases_ms.value_or(span.duration_ms) - *evacuation.parallel_ms -
             evacuation.young_overhead_ms.value_or(0) - evacuation.old_overhead_ms.value_or(0));
}

void G1PauseModel::report(G1Series series, Phase phase, std::optional<double> sample) {
  if (sample) analytics_.report(series, phase, *sample);
}

void G1PauseModel::note(const PauseSpan& span) {
  if (span.end_s) ratios_.note_pause(*span.end_s, span.duration_ms / kMsPerSecond);
}

G1PausePrediction G1PauseModel::predict_pause(const G1CollectionSet& set) const {
  G1PausePrediction pause;
  const auto charge = [&](double& part_ms, G1Series series, auto units) {
    const double cost_ms = static_cast<double>(units) * analytics_.predict(series, set.phase);
    part_ms += cost_ms;
    return cost_ms;
  };
  const auto cards_ms = [&](std::int64_t logged, std::int64_t in_remsets) {
    const auto to_scan = static_cast<double>(analytics_.cards_to_scan(in_remsets, set.phase));
    return charge(pause.merge_ms, G1Series::kMergeCost,
                  static_cast<double>(logged) + static_cast<double>(in_remsets)) +
           charge(pause.scan_ms, G1Series::kScanCost, static_cast<double>(logged) + to_scan);
  };
  const auto regions_ms = [&](G1Series region_cost, double regions, double bytes) {
    return charge(pause.regions_ms, region_cost, regions) + charge(pause.copy_ms, G1Series::kCopyCost, bytes);
  };
  pause.base_ms = cards_ms(analytics_.predict_whole(G1Series::kCardBacklog, set.phase),
                           analytics_.predict_whole(G1Series::kRemsetCards, set.phase)) +
                  charge(pause.fixed_ms, G1Series::kFixedCost, 1) +
                  regions_ms(G1Series::kYoungRegionCost, set.survivor_regions, set.bytes_from_survivor);
  pause.eden_ms = regions_ms(G1Series::kYoungRegionCost, set.eden_regions, set.bytes_from_eden);
  for (const G1CollectionSet::OldRegions& old : set.old) {
    pause.old_ms += cards_ms(0, old.cards) + regions_ms(G1Series::kOldRegionCost, old.count, old.bytes_live);
  }
  return pause;
}

}  // namespace jvmpulse
