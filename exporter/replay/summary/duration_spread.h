#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

// Percentiles of durations in bounded memory: each is a real duration, at most 0.2% above the exact one.
class DurationSpread {
 public:
  void add(Seconds duration);

  std::uint64_t count() const { return count_; }
  double total() const { return total_; }
  // In seconds, by nearest rank; a share of 1 gives the exact maximum.
  std::optional<double> percentile(double share) const;

 private:
  struct Bucket {
    std::uint64_t count = 0;
    double longest = 0;
  };

  std::map<int, Bucket> buckets_;
  std::uint64_t count_ = 0;
  double total_ = 0;
};

}  // namespace jvmpulse
