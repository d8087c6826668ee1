#include "g1_analytics.h"

#include <algorithm>

namespace jvmpulse {
namespace {

constexpr int kSamplesToStandAlone = 3;

struct CostPriors {
  double scan;
  double copy;
  double young_region;
  double old_region;
};

// For 1, 2-3, 4-5, 6-7 and 8 or more threads.
constexpr std::array<CostPriors, 5> kCostPriors = {{
    {0.015, 6e-5, 0.3, 1},
    {0.01, 3e-5, 0.2, 0.7},
    {0.008, 1.5e-5, 0.15, 0.5},
    {0.0055, 1e-5, 0.12, 0.42},
    {0.005, 9e-6, 0.1, 0.3},
}};

Phase phase_within(G1Series series, Phase phase) {
  const bool phased = series >= G1Series::kCardBacklog && series <= G1Series::kCopyCost;
  return phased ? phase : Phase::kYoung;
}

}  // namespace

G1Analytics::G1Analytics(const G1Priors& priors, double sigma) : predictor_(sigma) {
  const auto seed = [this](G1Series series, std::optional<double> prior) {
    tracks_[static_cast<std::size_t>(series)].sequence = PhasedSequence(prior);
  };
  const CostPriors& costs = kCostPriors[static_cast<std::size_t>(std::clamp(priors.gc_threads, 1, 8) / 2)];
  seed(G1Series::kRefineRate, 100);
  seed(G1Series::kDirtyRate, 0);
  seed(G1Series::kRemsetCards, 0);
  seed(G1Series::kScanFraction, 1);
  seed(G1Series::kScanCost, costs.scan);
  seed(G1Series::kCopyCost, costs.copy);
  seed(G1Series::kYoungRegionCost, costs.young_region);
  seed(G1Series::kOldRegionCost, costs.old_region);
  seed(G1Series::kFixedCost, 5);
  seed(G1Series::kRemark, priors.remark_ms);
  seed(G1Series::kCleanup, priors.cleanup_ms);
}

void G1Analytics::report(G1Series series, Phase phase, double sample) {
  Track& target = tracks_[static_cast<std::size_t>(series)];
  phase = phase_within(series, phase);
  if (!target.sequence.add(phase, sample)) return;
  int& samples = target.samples[static_cast<std::size_t>(phase)];
  samples = std::min(samples + 1, kSamplesToStandAlone);
}

double G1Analytics::predict(G1Series series, Phase phase) const {
  if (series == G1Series::kEdenFillRate && !is_learnt(series)) return 0;
  return predictor_.predict(track(series).sequence.basis(phase_within(series, phase))).non_negative();
}

std::int64_t G1Analytics::predict_whole(G1Series series, Phase phase) const {
  return Prediction{predict(series, phase)}.whole();
}

std::int64_t G1Analytics::cards_to_scan(std::int64_t cards, Phase phase) const {
  return Prediction{static_cast<double>(cards) * std::min(predict(G1Series::kScanFraction, phase), 1.0)}
      .whole();
}

bool G1Analytics::is_learnt(G1Series series, Phase phase) const {
  const auto [young, mixed] = track(series).samples;
  if (series == G1Series::kEdenFillRate) return young >= kSamplesToStandAlone;
  return young > 0 || (phase == Phase::kMixed && mixed >= kSamplesToStandAlone);
}

}  // namespace jvmpulse
