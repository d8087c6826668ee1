#include "collectors/stacks/virtual_watch.h"

#include <algorithm>

namespace jvmpulse {

std::optional<PinnedCarriers> PinWatch::update(const VirtualThreads& threads,
                                               std::span<const SeenCrowd> crowds, Nanos at) {
  if (threads.pinned_carriers == 0 || 2 * threads.pinned_carriers < threads.carriers || threads.queued == 0) {
    *this = {};
    return std::nullopt;
  }
  if (++dumps_ == 1) since_ = at;
  all_since_ =
      threads.pinned_carriers >= threads.carriers ? std::optional(all_since_.value_or(at)) : std::nullopt;
  PinnedCarriers carriers{.pinned = threads.pinned_carriers,
                          .carriers = threads.carriers,
                          .queued = threads.queued,
                          .dumps = dumps_,
                          .seconds = to_seconds(at - since_),
                          .all_pinned_seconds = to_seconds(at - all_since_.value_or(at))};
  std::ptrdiff_t most = 0;
  for (const SeenCrowd& seen : crowds) {
    const auto mounted = std::ranges::count_if(
        seen.threads, [](const ThreadStack* thread) { return thread->virtual_state && thread->tid != 0; });
    if (mounted <= most || seen.crowd.place.empty()) continue;
    most = mounted;
    carriers.crowd = seen.crowd;
    carriers.crowd->threads = static_cast<int>(mounted);
  }
  return carriers;
}

std::optional<VirtualPile> PileWatch::update(std::span<const SeenCrowd> crowds, bool has_no_clients,
                                             double carrier_cpu_seconds, Nanos at) {
  constexpr int kSmallestPile = 100;
  const auto pile = std::ranges::find_if(crowds, [&](const SeenCrowd& seen) {
    return seen.crowd.pool.name == kVirtualPool && seen.crowd.activity == Activity::kSocket &&
           (has_no_clients || !seen.crowd.peer.empty()) && seen.crowd.threads >= kSmallestPile;
  });
  if (pile == crowds.end() || pile->crowd.place != place_) {
    baseline_.reset();
    verdict_ = Verdict::kTooEarly;
    grew_at_ = has_watched_ ? std::optional(at) : std::nullopt;
  }
  has_watched_ = true;
  if (pile == crowds.end()) return std::nullopt;
  place_ = pile->crowd.place;
  judge(*pile, {at, pile->crowd.threads, std::ranges::max(pile->threads, {}, &ThreadStack::java_id)->java_id,
                carrier_cpu_seconds});
  if (verdict_ == Verdict::kMoving) return std::nullopt;
  return VirtualPile{.crowd = pile->crowd,
                     .is_stuck = verdict_ == Verdict::kStuck,
                     .seconds = to_seconds(at - stayed_since_),
                     .grew_seconds_ago = grew_at_ ? std::optional(to_seconds(at - *grew_at_)) : std::nullopt};
}

void PileWatch::judge(const SeenCrowd& pile, const Baseline& now) {
  constexpr Nanos kLongStay = std::chrono::milliseconds(9500);
  constexpr double kLeastCpuToWakeOne = 10e-6;
  constexpr double kLeastGrowth = 1.1;
  if (!baseline_) {
    baseline_ = now;
    stayed_since_ = now.at;
    return;
  }
  const auto old = std::ranges::count_if(
      pile.threads, [&](const ThreadStack* thread) { return thread->java_id <= baseline_->newest_id; });
  const double stayed = now.threads * static_cast<double>(old) / static_cast<double>(pile.threads.size());
  const bool most_stayed = 2 * stayed >= baseline_->threads;
  if (most_stayed && now.at - baseline_->at < kLongStay) return;

  const bool has_grown = now.threads >= kLeastGrowth * baseline_->threads;
  const bool none_woke =
      now.carrier_cpu_seconds - baseline_->carrier_cpu_seconds < kLeastCpuToWakeOne * baseline_->threads;
  const bool is_stuck = most_stayed && (has_grown || none_woke || verdict_ == Verdict::kStuck);
  verdict_ = is_stuck ? Verdict::kStuck : Verdict::kMoving;
  if (has_grown) grew_at_ = now.at;
  if (!is_stuck) stayed_since_ = now.at;
  baseline_ = now;
}

}  // namespace jvmpulse
