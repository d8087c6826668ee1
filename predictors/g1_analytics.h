#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "predictor.h"

namespace jvmpulse {

// What G1 learns from its pauses. Those from kCardBacklog to kCopyCost are kept apart for young and mixed
// ones.
enum class G1Series : std::uint8_t {
  kEdenFillRate,     // regions per ms
  kRefineRate,       // cards per ms
  kDirtyRate,        // cards per ms
  kBufferedCards,    // cards still in the threads' buffers as a pause starts
  kCardBacklog,      // cards awaiting refinement as a pause starts
  kRemsetCards,      // cards in the remembered sets of the regions collected
  kScanFraction,     // cards scanned per card merged from a remembered set
  kMergeCost,        // ms per card
  kScanCost,         // ms per card
  kCopyCost,         // ms per byte
  kYoungRegionCost,  // ms per region
  kOldRegionCost,    // ms per region
  kFixedCost,        // ms
  kRemark,           // ms
  kCleanup,          // ms
};
inline constexpr std::size_t kG1SeriesCount = static_cast<std::size_t>(G1Series::kCleanup) + 1;

struct G1Priors {
  int gc_threads = 1;
  std::optional<double> remark_ms;
  std::optional<double> cleanup_ms;
};

// G1's series of unit costs and rates, and its prediction of each. A prediction is always a number, because
// most series start from a prior; `is_learnt` tells whether real samples stand behind it.
class G1Analytics {
 public:
  explicit G1Analytics(const G1Priors& priors = {}, double sigma = Predictor::kDefaultSigma);

  void set_sigma(double sigma) { predictor_ = Predictor(sigma); }
  void report(G1Series series, Phase phase, double sample);

  // Never negative. The eden fill rate is 0 until it has three samples.
  double predict(G1Series series, Phase phase = Phase::kYoung) const;
  std::int64_t predict_whole(G1Series series, Phase phase = Phase::kYoung) const;
  // How many of `cards` merged from remembered sets will have to be scanned.
  std::int64_t cards_to_scan(std::int64_t cards, Phase phase) const;

  bool is_learnt(G1Series series, Phase phase = Phase::kYoung) const;

 private:
  struct Track {
    PhasedSequence sequence;
    std::array<int, 2> samples{};  // By phase, counted only as far as it matters.
  };

  const Track& track(G1Series series) const { return tracks_[static_cast<std::size_t>(series)]; }

  Predictor predictor_;
  std::array<Track, kG1SeriesCount> tracks_;
};

}  // namespace jvmpulse
