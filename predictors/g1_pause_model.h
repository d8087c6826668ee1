#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "g1_analytics.h"
#include "pause_ratios.h"

namespace jvmpulse {

// What one young or mixed pause did. Times are in ms and are means over the workers; counts are totals.
// A sample whose input is absent is skipped, not taken as 0.
struct G1Evacuation {
  Phase phase = Phase::kYoung;
  bool failed = false;
  std::optional<double> phases_ms;    // The pause less the writing of its log, where that is known.
  std::optional<double> parallel_ms;  // Wall time of merging heap roots and evacuating.
  std::optional<double> merge_ms;
  std::optional<double> scan_ms;
  std::optional<double> copy_ms;
  std::optional<double> young_overhead_ms;  // Where absent, these two stay part of the fixed cost.
  std::optional<double> old_overhead_ms;
  std::optional<double> cards_logged;
  std::optional<double> remset_merged_cards;
  std::optional<double> scanned_cards;
  std::optional<double> bytes_moved;
  std::optional<double> card_backlog;
  std::optional<double> buffered_cards;
  std::optional<double> remset_cards;
  std::optional<double> young_regions;  // Eden and survivors.
  std::optional<double> eden_regions;
  std::optional<double> old_regions;
  std::optional<double> cards_refined;
  std::optional<double> refine_ms;
  std::optional<double> cards_dirtied;
};

struct PauseSpan {
  double duration_ms = 0;
  std::optional<double> end_s;
};

// What a coming pause will collect. The bytes are those expected to survive.
struct G1CollectionSet {
  struct OldRegions {
    std::int64_t cards = 0;
    double bytes_live = 0;
    double count = 1;  // The regions that hold those cards and bytes between them.
  };

  Phase phase = Phase::kYoung;
  double eden_regions = 0;
  double bytes_from_eden = 0;
  double survivor_regions = 0;
  double bytes_from_survivor = 0;
  std::vector<OldRegions> old;
};

// One total, split two ways.
struct G1PausePrediction {
  double merge_ms = 0;
  double scan_ms = 0;
  double copy_ms = 0;
  double regions_ms = 0;
  double fixed_ms = 0;

  double base_ms = 0;  // Cards, fixed cost and survivors: what a smaller eden would not save.
  double eden_ms = 0;
  double old_ms = 0;

  double total_ms() const { return base_ms + eden_ms + old_ms; }
};

struct G1ModelOptions {
  G1Priors priors;
  double sigma = Predictor::kDefaultSigma;
  std::optional<double> start_s;  // When the JVM started; unknown for a log joined midway.
  // The JVM itself leaves failed evacuations out of its pause-time ratios, which hides its worst pauses.
  bool count_failed_pauses = true;
};

// G1's way of learning unit costs from past pauses and predicting the next from them.
class G1PauseModel {
 public:
  static constexpr double kMinCardsForCost = 1000;

  explicit G1PauseModel(const G1ModelOptions& options = {});

  void learn_evacuation(const PauseSpan& span, const G1Evacuation& evacuation);
  void learn_remark(const PauseSpan& span) { learn_marking(G1Series::kRemark, span); }
  void learn_cleanup(const PauseSpan& span) { learn_marking(G1Series::kCleanup, span); }
  void learn_full(const PauseSpan& span);

  G1PausePrediction predict_pause(const G1CollectionSet& set) const;

  G1Analytics& analytics() { return analytics_; }
  const G1Analytics& analytics() const { return analytics_; }
  const PauseRatios& ratios() const { return ratios_; }

 private:
  void learn_marking(G1Series series, const PauseSpan& span);
  void learn_refinement(const G1Evacuation& evacuation, std::optional<double> gap_ms);
  void learn_cards(const G1Evacuation& evacuation);
  void learn_costs(const PauseSpan& span, const G1Evacuation& evacuation);
  void report(G1Series series, Phase phase, std::optional<double> sample);
  void note(const PauseSpan& span);

  G1Analytics analytics_;
  PauseRatios ratios_;
  std::optional<double> mark_s_;  // Where the application's present run began, moved on by marking pauses.
  bool count_failed_pauses_;
};

}  // namespace jvmpulse
