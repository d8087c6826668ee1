#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "collectors/gc/gc_timeline.h"
#include "collectors/sources/gclog/gc_pause.h"

namespace jvmpulse {

// Percentiles of durations in bounded memory: each is a real duration, at most 0.2% above the exact one.
class DurationSpread {
 public:
  void add(Seconds duration);

  std::uint64_t count() const { return count_; }
  Seconds total() const { return total_; }
  // By nearest rank; a share of 1 gives the exact maximum.
  Seconds percentile(double share) const;

 private:
  struct Bucket {
    std::uint64_t count = 0;
    Seconds longest{};
  };

  std::map<int, Bucket> buckets_;
  std::uint64_t count_ = 0;
  Seconds total_{};
};

// What a summary needs of a whole log's pauses.
class PauseDigest {
 public:
  static constexpr std::size_t kWorstKept = 5;

  void add(const GcPause& pause);

  const std::map<PauseKind, DurationSpread>& by_kind() const { return by_kind_; }
  const DurationSpread& all() const { return all_; }
  const std::vector<GcPause>& worst() const { return worst_; }
  // The time that the log covers, less that between one JVM and the next; unknown without stamps.
  std::optional<Seconds> elapsed() const { return elapsed_; }
  std::uint64_t restarts() const { return restarts_; }

 private:
  void add_elapsed(const GcPause& pause);

  std::map<PauseKind, DurationSpread> by_kind_;
  DurationSpread all_;
  std::vector<GcPause> worst_;
  GcTimeline timeline_;
  std::optional<double> last_end_;
  std::optional<Seconds> elapsed_;
  std::uint64_t restarts_ = 0;
};

}  // namespace jvmpulse
