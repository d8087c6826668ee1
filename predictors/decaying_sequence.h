#pragma once

#include <cstddef>
#include <vector>

namespace jvmpulse {

// Recent statistics of a series: plain ones over the newest `length` samples, and a decayed mean and variance
// that reflect every sample so far. With no samples every result is 0.
class DecayingSequence {
 public:
  static constexpr std::size_t kDefaultLength = 10;
  static constexpr double kDefaultAlpha = 0.3;

  DecayingSequence() = default;
  // `alpha` is the weight of a new sample.
  DecayingSequence(std::size_t length, double alpha);

  // Refuses a sample that is not finite, which would spoil the decayed figures for good.
  bool add(double sample);
  void set_alpha(double alpha) { alpha_ = alpha; }

  std::size_t count() const { return window_.size(); }
  double sum() const;
  double mean() const;
  double variance() const;
  double max() const;
  double newest() const { return window_.empty() ? 0 : window_.back(); }
  double oldest() const { return window_.empty() ? 0 : window_.front(); }
  // The least-squares line through the window, one step past its end.
  double trend() const;

  double decayed_mean() const { return decayed_mean_; }
  double decayed_variance() const { return count() <= 1 ? 0 : decayed_variance_; }

  // Lists its state, for an archive that saves or restores it.
  template <typename Archive>
  void keep(Archive& archive) {
    archive(window_, decayed_mean_, decayed_variance_);
    archive.require(window_.size() <= length_);
  }

 private:
  std::size_t length_ = kDefaultLength;
  double alpha_ = kDefaultAlpha;
  std::vector<double> window_;
  double decayed_mean_ = 0;
  double decayed_variance_ = 0;
};

}  // namespace jvmpulse
