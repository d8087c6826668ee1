#include "decaying_sequence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace jvmpulse {

DecayingSequence::DecayingSequence(std::size_t length, double alpha)
    : length_(std::max<std::size_t>(length, 1)), alpha_(alpha) {}

bool DecayingSequence::add(double sample) {
  if (!std::isfinite(sample)) return false;
  if (window_.empty()) {
    decayed_mean_ = sample;
  } else {
    const double deviation = sample - decayed_mean_;
    decayed_mean_ += alpha_ * deviation;
    decayed_variance_ = (1 - alpha_) * (decayed_variance_ + alpha_ * deviation * deviation);
  }
  if (window_.size() == length_) window_.erase(window_.begin());
  window_.push_back(sample);
  return true;
}

double DecayingSequence::sum() const { return std::accumulate(window_.begin(), window_.end(), 0.0); }

double DecayingSequence::mean() const { return window_.empty() ? 0 : sum() / static_cast<double>(count()); }

double DecayingSequence::variance() const {
  if (window_.empty()) return 0;
  const double centre = mean();
  double squares = 0;
  for (const double sample : window_) squares += (sample - centre) * (sample - centre);
  return squares / static_cast<double>(count());
}

double DecayingSequence::max() const {
  return window_.empty() ? 0 : *std::max_element(window_.begin(), window_.end());
}

double DecayingSequence::trend() const {
  if (count() <= 1) return newest();
  const auto samples = static_cast<double>(count());
  const double centre_x = (samples - 1) / 2;
  const double centre_y = mean();
  double covariance = 0;
  double spread = 0;
  for (std::size_t index = 0; index < count(); ++index) {
    const double offset = static_cast<double>(index) - centre_x;
    covariance += offset * (window_[index] - centre_y);
    spread += offset * offset;
  }
  return centre_y + covariance / spread * (samples - centre_x);
}

}  // namespace jvmpulse
