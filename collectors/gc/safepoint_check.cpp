#include "collectors/gc/safepoint_check.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string_view>
#include <utility>

namespace jvmpulse {
namespace {

constexpr std::size_t kYoungTally = 0;
constexpr std::size_t kFullTally = 1;
constexpr std::size_t kSafepointTally = 2;

std::optional<double> collections_counted(const JvmStats& stats, std::string_view kind) {
  const auto found = std::ranges::find(stats.collections, kind, &CollectionTotals::kind);
  return found != stats.collections.end() ? std::optional(found->count) : std::nullopt;
}

}  // namespace

std::vector<GcPause> SafepointCheck::filter(const std::vector<GcPause>& logged, const JvmStats& stats,
                                            bool is_behind, Nanos now) {
  constexpr Nanos kLongestDelayOfLine = std::chrono::seconds(10);
  // The two clocks begin and end a little apart.
  constexpr double kSlackSeconds = 0.25;
  constexpr double kSlackFactor = 1.5;
  if (!stats.safepoint_seconds) return logged;
  const std::array counts{collections_counted(stats, "young"), collections_counted(stats, "full"),
                          stats.safepoints};
  const Totals oldest = totals_.front();
  Totals newest{now, *stats.safepoint_seconds};
  for (std::size_t tally = 0; tally < counts.size(); ++tally) {
    const double count = newest.counts.at(tally) = counts.at(tally).value_or(0);
    const double more = count - std::exchange(counted_.at(tally), count);
    unclaimed_.at(tally) = std::min(unclaimed_.at(tally) + more, count - oldest.counts.at(tally));
  }
  const double room = kSlackFactor * (newest.safepoint_seconds - oldest.safepoint_seconds) + kSlackSeconds;
  const auto claim = [&](const GcPause& pause) {
    if (pause.duration.count() > room) return false;
    const bool is_young = pause.kind == PauseKind::kYoung || pause.kind == PauseKind::kMixed;
    std::size_t tally = is_young                         ? kYoungTally
                        : pause.kind == PauseKind::kFull ? kFullTally
                                                         : kSafepointTally;
    if (!counts.at(tally)) tally = kSafepointTally;
    if (!counts.at(tally)) return true;
    if (unclaimed_.at(tally) < 1) return false;
    unclaimed_.at(tally) -= 1;
    return true;
  };

  std::vector<GcPause> passed;
  for (GcPause& pause : std::exchange(held_, {})) {
    if (claim(pause)) passed.push_back(std::move(pause));
  }
  for (const GcPause& pause : logged) (held_.empty() && claim(pause) ? passed : held_).push_back(pause);

  if (!is_behind) totals_.push_back(newest);
  while (totals_.size() > 2 && now - totals_[1].at > kLongestDelayOfLine) totals_.pop_front();
  return passed;
}

}  // namespace jvmpulse
