#include "collectors/gc/safepoint_check.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace jvmpulse {

std::vector<GcPause> SafepointCheck::filter(const std::vector<GcPause>& logged, const JvmStats& stats,
                                            bool is_behind, Nanos now) {
  constexpr Nanos kLongestDelayOfLine = std::chrono::seconds(10);
  // The two clocks begin and end a little apart.
  constexpr double kSlackSeconds = 0.25;
  constexpr double kSlackFactor = 1.5;
  if (!stats.safepoint_seconds) return logged;
  const auto full = std::ranges::find(stats.collections, "full", &CollectionTotals::kind);
  const bool counts_full = full != stats.collections.end();
  const Totals newest{now, *stats.safepoint_seconds, counts_full ? full->count : 0};
  const Totals oldest = totals_.front();
  const auto fits = [&](const GcPause& pause) {
    const bool lacks_count =
        pause.kind == PauseKind::kFull && counts_full && newest.full_collections == oldest.full_collections;
    const double room = kSlackFactor * (newest.safepoint_seconds - oldest.safepoint_seconds) + kSlackSeconds;
    return !lacks_count && pause.duration.count() <= room;
  };

  std::vector<GcPause> passed = std::exchange(held_, {});
  std::erase_if(passed, [&](const GcPause& pause) { return !fits(pause); });
  const auto first_doubt = std::ranges::find_if_not(logged, fits);
  passed.insert(passed.end(), logged.begin(), first_doubt);
  held_.assign(first_doubt, logged.end());

  if (!is_behind) totals_.push_back(newest);
  while (totals_.size() > 2 && now - totals_[1].at > kLongestDelayOfLine) totals_.pop_front();
  return passed;
}

}  // namespace jvmpulse
