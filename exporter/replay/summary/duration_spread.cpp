#include "exporter/replay/summary/duration_spread.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse {

void DurationSpread::add(Seconds duration) {
  constexpr double kBucketsPerFactorOfE = 500;
  constexpr double kShortest = 1e-9;
  Bucket& bucket = buckets_[static_cast<int>(
      std::floor(kBucketsPerFactorOfE * std::log(std::max(duration.count(), kShortest))))];
  ++bucket.count;
  bucket.longest = std::max(bucket.longest, duration.count());
  ++count_;
  total_ += duration.count();
}

std::optional<double> DurationSpread::percentile(double share) const {
  double remaining = std::ceil(share * static_cast<double>(count_));
  for (const auto& [index, bucket] : buckets_) {
    remaining -= static_cast<double>(bucket.count);
    if (remaining <= 0) return bucket.longest;
  }
  return std::nullopt;
}

}  // namespace jvmpulse
