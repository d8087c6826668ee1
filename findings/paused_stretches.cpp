#include "findings/paused_stretches.h"

#include <algorithm>

namespace jvmpulse {

double PausedStretch::share() const { return length() > 0 ? std::min(1.0, paused / length()) : 0; }

LogStretch PausedStretch::stamps() const {
  LogMoment first = end;
  for (std::optional<Seconds>* stamp : {&first.uptime, &first.time}) {
    if (*stamp) **stamp -= Seconds(length());
  }
  return {first, end};
}

void RecentPauses::add(const GcPause& pause) {
  // Even a clock that stands still must not let them pile up.
  constexpr std::size_t kMostEntries = 100'000;
  const std::optional<Seconds> stamp = pause.end_uptime ? pause.end_uptime : pause.end_time;
  if (!stamp) return;
  const double end = stamp->count();
  const double seconds = pause.duration.count();
  const PausedStretch own{end - seconds, end, seconds, {pause.end_uptime, pause.end_time, pause.run}};
  if (entries_.empty() || entries_.size() >= kMostEntries || entries_.back().pause.end.run != pause.run ||
      end < entries_.back().pause.to - 1) {
    entries_.clear();
    in_window_ = 0;
    paused_in_window_ = 0;
    ++number_;
    began_ = pause.first_since_start && pause.end_uptime ? 0 : own.from;
  }
  entries_.push_back({++number_, own});
  ++in_window_;
  paused_in_window_ += seconds;
  const double from = std::max(began_, end - kWindowSeconds);
  const auto oldest = [&] { return entries_[entries_.size() - in_window_].pause; };
  for (; in_window_ > 1 && oldest().to <= from; --in_window_) paused_in_window_ -= oldest().paused;
  entries_.back().window = {from, end, paused_in_window_ - std::max(0.0, from - oldest().from), own.end};
}

void RecentPauses::forget_those_before_the_window() {
  entries_.erase(entries_.begin(), entries_.end() - static_cast<std::ptrdiff_t>(in_window_));
}

void WorstStretch::add(const RecentPauses& pauses) {
  const auto& entries = pauses.entries();
  const auto unseen = std::ranges::upper_bound(entries, last_number_, {}, &RecentPauses::Entry::number);
  std::for_each(unseen, entries.end(), [this](const RecentPauses::Entry& entry) { add(entry); });
}

void WorstStretch::add(const RecentPauses::Entry& entry) {
  // The first pauses of a JVM take much of its short life so far.
  constexpr double kShortestSeconds = 3;
  const bool follows_the_last = entry.number == last_number_ + 1;
  last_number_ = entry.number;
  if (entry.window.length() >= kShortestSeconds &&
      (!worst_window_ || entry.window.share() > worst_window_->share())) {
    worst_window_ = entry.window;
  }
  for (std::size_t index = 0; index < kShares.size(); ++index) {
    auto& [current, best] = searches_[index];
    const auto excess = [&](const PausedStretch& stretch) {
      return stretch.paused - kShares[index] * stretch.length();
    };
    PausedStretch next = entry.pause;
    if (current && follows_the_last) {
      const PausedStretch longer{current->from, next.to, current->paused + next.paused, next.end};
      if (excess(longer) > excess(next)) next = longer;
    }
    current = next;
    if (!best || excess(next) > excess(*best)) best = next;
  }
}

std::optional<PausedStretch> WorstStretch::result() const {
  constexpr double kNearlyAsBad = 0.95;
  std::optional<PausedStretch> worst = worst_window_;
  for (const Search& search : searches_) {
    if (worst && search.best->length() > worst->length() &&
        search.best->share() >= kNearlyAsBad * worst_window_->share()) {
      worst = search.best;
    }
  }
  return worst;
}

}  // namespace jvmpulse
