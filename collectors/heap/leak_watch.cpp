#include "collectors/heap/leak_watch.h"

#include <algorithm>
#include <cstddef>
#include <functional>

#include "collectors/heap/holder_words.h"
#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostFollowedHolders = 16;
constexpr std::size_t kMostGrowingHolders = 5;
constexpr std::size_t kRecentTraces = 4;  // before the newest

}  // namespace

static void keep_state(StateArchive& archive, GrowingHolder& holder) {
  archive(holder.name, holder.path, holder.bytes_per_second, holder.share);
}

void LeakWatch::add(const ReachableHeap& heap, double time, double limit, bool loads_classes) {
  if (!whole_.is_empty() && time <= whole_.newest().time) return;
  // One trace that a collection has misled must not end a leak, so a fall takes two.
  constexpr double kFallInDoubt = 0.03;
  has_doubted_fall_ = leak_ && !has_doubted_fall_ && heap.bytes < whole_.newest().size - kFallInDoubt * limit;
  if (has_doubted_fall_) return;
  const double room = std::max(0.0, limit - heap.bytes);
  whole_.add({time, heap.bytes}, room, limit);
  follow_holders(heap, time, room, limit);
  if (loads_classes) started_until_ = time;
  // Such a trace can follow a leak and name it, but it takes collections to prove one.
  if (leak_ || !heap.may_count_garbage) judge(room, limit);
  measure_rises(limit);
  name_holders(heap, limit);
}

void LeakWatch::follow_holders(const ReachableHeap& heap, double time, double room, double limit) {
  constexpr double kLeastShareFollowed = 0.002;
  for (const HeapHolder& holder : heap.holders) {
    if (holder.bytes >= kLeastShareFollowed * limit) holders_.try_emplace(holder.name);
  }
  for (auto& [name, series] : holders_) {
    const auto found = std::ranges::find(heap.holders, name, &HeapHolder::name);
    series.add({time, found == heap.holders.end() ? 0 : found->bytes}, room, limit);
  }
  const auto weight = [](const auto& entry) { return entry.second.weight(); };
  while (holders_.size() > kMostFollowedHolders)
    holders_.erase(std::ranges::min_element(holders_, {}, weight));
}

const TracedSeries* LeakWatch::series_of(const Leak& leak) const {
  if (leak.holder.empty()) return &whole_;
  const auto found = holders_.find(leak.holder);
  return found == holders_.end() ? nullptr : &found->second;
}

std::optional<LeakWatch::Leak> LeakWatch::leak_of_a_holder(double room, double limit) const {
  std::optional<Leak> fastest;
  for (const auto& [name, series] : holders_) {
    const auto since = series.leaks_since(room, limit);
    if (!since) continue;
    const double pace = series.slope_since(*since).value_or(0);
    // What one holder takes over from another is no growth.
    const bool adds_to_whole = whole_.slope_since(*since) > pace / 3;
    if (adds_to_whole && (!fastest || pace > fastest->bytes_per_second)) fastest = {name, *since, pace};
  }
  return fastest;
}

void LeakWatch::judge(double room, double limit) {
  const double now = whole_.newest().time;
  const TracedSeries* const followed = leak_ ? series_of(*leak_) : nullptr;
  const bool goes_on = followed != nullptr && !followed->has_levelled(leak_->since);
  if (!goes_on) leak_.reset();
  // The whole heap gives the better forecast, since it counts each of several leaks.
  if (!goes_on || followed != &whole_) {
    const auto since = whole_.leaks_since(room, limit);
    if (since && (goes_on || *since >= started_until_)) leak_ = {.since = *since};
  }
  if (!leak_) leak_ = leak_of_a_holder(room, limit);
  if (!leak_) return;

  const TracedSeries& series = *series_of(*leak_);
  const double later_half = std::min((leak_->since + now) / 2, series.time_before(kRecentTraces));
  leak_->bytes_per_second = series.slope_since(std::max(leak_->since, later_half)).value_or(0);
  if (leak_->bytes_per_second <= 0) leak_.reset();
}

void LeakWatch::measure_rises(double limit) {
  recent_rise_ = whole_.slope_since(whole_.time_before(kRecentTraces));
  if (recent_rise_ && whole_.is_familiar(limit)) recent_rise_ = 0;
  const auto last_rise = [&](const TracedSeries& series) {
    return series.is_familiar(limit) ? 0 : series.slope_since(series.time_before(1)).value_or(0);
  };
  fastest_rise_ = std::max(0.0, last_rise(whole_));
  for (const auto& entry : holders_) fastest_rise_ = std::max(fastest_rise_, last_rise(entry.second));
}

void LeakWatch::name_holders(const ReachableHeap& heap, double limit) {
  // Shares of the limit.
  constexpr double kLeastGain = 0.01;
  constexpr double kSuspectGain = 0.2;
  constexpr double kShareOfAFullHeap = 0.6;  // a fixed old generation may be full then

  constexpr double kLeastShare = 0.05;
  const double from = leak_ ? leak_->since : whole_.time_before(kRecentTraces);
  growing_.clear();
  double of_holders = 0;
  for (const HeapHolder& holder : heap.holders) {
    const auto followed = holders_.find(holder.name);
    const double pace = followed == holders_.end() ? 0 : followed->second.slope_since(from).value_or(0);
    if (pace * (whole_.newest().time - from) < kLeastGain * limit) continue;
    growing_.push_back({holder.name, path_text(holder), pace});
    of_holders += pace;
  }
  const double of_all = std::max(of_holders, whole_.slope_since(from).value_or(0));
  for (GrowingHolder& holder : growing_) holder.share = holder.bytes_per_second / of_all;
  std::erase_if(growing_, [](const GrowingHolder& holder) { return holder.share < kLeastShare; });
  // Of two leaks that are about as fast, the one that has been named stays so.
  const auto rank = [&](const GrowingHolder& holder) {
    return holder.share * (holder.name == suspect_ ? 1.2 : 1);
  };
  std::ranges::stable_sort(growing_, std::greater(), rank);
  if (growing_.size() > kMostGrowingHolders) growing_.resize(kMostGrowingHolders);
  const double gain =
      growing_.empty() ? 0 : growing_.front().bytes_per_second * (whole_.newest().time - from);
  if (!growing_.empty() && (leak_ || gain >= kSuspectGain * limit)) {
    suspect_ = growing_.front().name;
  } else if (!leak_ && heap.bytes < kShareOfAFullHeap * limit) {
    suspect_.clear();
  }
}

void LeakWatch::describe(LeakFigures& figures, double now) const {
  // Without traces for so long, collections know better.
  constexpr double kLongestSilence = 600;
  if (whole_.is_empty()) return;
  const TracedSeries::Point& newest = whole_.newest();
  const double age = std::max(0.0, now - newest.time);
  figures.traced = {newest.size, age, recent_rise_, fastest_rise_};
  figures.suspect = suspect_;
  const double window = newest.time - (leak_ ? leak_->since : whole_.time_before(kRecentTraces));
  if (age > std::max(kLongestSilence, window)) return;
  figures.growing = growing_;
  if (leak_) figures.leak = {leak_->bytes_per_second, window};
}

std::optional<double> LeakWatch::since() const { return leak_ ? std::optional(leak_->since) : std::nullopt; }

void LeakWatch::keep(StateArchive& archive) {
  archive(whole_, holders_, started_until_, leak_, recent_rise_, fastest_rise_, growing_, suspect_);
  archive.require(!leak_ || !whole_.is_empty());
}

}  // namespace jvmpulse
