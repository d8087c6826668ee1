#include "exporter/replay/pause_digest.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse {

void DurationSpread::add(Seconds duration) {
  constexpr double kBucketsPerFactorOfE = 500;
  constexpr double kShortest = 1e-9;
  Bucket& bucket = buckets_[static_cast<int>(
      std::floor(kBucketsPerFactorOfE * std::log(std::max(duration.count(), kShortest))))];
  ++bucket.count;
  bucket.longest = std::max(bucket.longest, duration);
  ++count_;
  total_ += duration;
}

Seconds DurationSpread::percentile(double share) const {
  double remaining = std::ceil(share * static_cast<double>(count_));
  for (const auto& [index, bucket] : buckets_) {
    remaining -= static_cast<double>(bucket.count);
    if (remaining <= 0) return bucket.longest;
  }
  return {};
}

void PauseDigest::add(const GcPause& pause) {
  by_kind_[pause.kind].add(pause.duration);
  all_.add(pause.duration);
  add_elapsed(pause);
  if (pause.follows_restart) ++restarts_;

  const auto place = std::find_if(worst_.begin(), worst_.end(),
                                  [&](const GcPause& kept) { return kept.duration < pause.duration; });
  if (place != worst_.end() || worst_.size() < kWorstKept) worst_.insert(place, pause);
  if (worst_.size() > kWorstKept) worst_.pop_back();
}

void PauseDigest::add_elapsed(const GcPause& pause) {
  const GcStep step = timeline_.step(pause);
  if (step.starts_anew) last_end_ = step.jvm_start;
  if (!step.end) return;
  const Seconds since_last = last_end_ ? Seconds(*step.end - *last_end_) : pause.duration;
  elapsed_ = elapsed_.value_or(Seconds{}) + since_last;
  last_end_ = step.end;
}

}  // namespace jvmpulse
