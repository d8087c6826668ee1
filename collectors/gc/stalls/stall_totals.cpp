#include "collectors/gc/stalls/stall_totals.h"

#include <algorithm>
#include <cstddef>

namespace jvmpulse {
namespace {

// One long stall can reach back over so many short ones.
constexpr std::size_t kStretchesKept = 1024;

bool log_shows(StallKind kind, const GcLogInfo& info) {
  return kind == StallKind::kPacing ? info.logs_pacing : info.collector == GcKind::kZgc;
}

}  // namespace

// The event's end on the log's best clock. Each JVM's time begins with its first event.
template <typename Event>
std::optional<Seconds> StallTotals::place(const Event& event, Seconds duration) {
  const auto end = event.end_uptime ? event.end_uptime : event.end_time;
  if (!end) return std::nullopt;
  if (event.run != run_ && this_run_) {
    earlier_runs_ += this_run_->end - this_run_->start;
    this_run_.reset();
    newest_stretches_.clear();
  }
  run_ = event.run;
  const Stretch before = this_run_.value_or(Stretch{*end, *end});
  this_run_ = {std::min(before.start, *end - duration), std::max(before.end, *end)};
  return end;
}

void StallTotals::add(const GcStall& stall) {
  StallsOfKind& kind = kinds_.at(static_cast<std::size_t>(stall.kind));
  ++kind.count;
  kind.seconds += stall.duration.count();
  kind.longest_seconds = std::max(kind.longest_seconds, stall.duration.count());
  if (const auto end = place(stall, stall.duration)) {
    cover({*end - stall.duration, *end});
  } else {
    stalled_ += stall.duration;
  }
}

void StallTotals::add(const GcPause& pause) {
  place(pause, pause.duration);
  if (pause.kind != PauseKind::kDegenerated) return;
  ++degenerated_cycles_;
  degenerated_ += pause.duration;
}

void StallTotals::add(const GcCycle& cycle) { place(cycle, cycle.duration.value_or(Seconds{})); }

void StallTotals::cover(Stretch stall) {
  constexpr Seconds kClockSteppedBack{60};
  if (!newest_stretches_.empty() && stall.end + kClockSteppedBack < newest_stretches_.back().end)
    newest_stretches_.clear();
  const auto first = std::ranges::lower_bound(newest_stretches_, stall.start, {}, &Stretch::end);
  auto last = first;
  Stretch merged = stall;
  Seconds already_covered{};
  for (; last != newest_stretches_.end() && last->start <= stall.end; ++last) {
    already_covered += last->end - last->start;
    merged = {std::min(merged.start, last->start), std::max(merged.end, last->end)};
  }
  stalled_ += std::max(Seconds{}, merged.end - merged.start - already_covered);
  newest_stretches_.insert(newest_stretches_.erase(first, last), merged);
  if (newest_stretches_.size() > kStretchesKept) newest_stretches_.pop_front();
}

StallFigures StallTotals::describe(const GcLogInfo& info) const {
  StallFigures figures{.stalled_seconds = stalled_.count(),
                       .degenerated_cycles = degenerated_cycles_,
                       .degenerated_seconds = degenerated_.count()};
  for (std::size_t index = 0; index < kStallKindCount; ++index) {
    StallsOfKind kind = kinds_[index];
    kind.kind = static_cast<StallKind>(index);
    if (kind.count == 0 && !log_shows(kind.kind, info)) continue;
    figures.kinds.push_back(kind);
    figures.count += kind.count;
    figures.seconds += kind.seconds;
    figures.longest_seconds = std::max(figures.longest_seconds, kind.longest_seconds);
  }
  const Seconds logged = earlier_runs_ + (this_run_ ? this_run_->end - this_run_->start : Seconds{});
  if (!figures.kinds.empty() && logged > Seconds{}) figures.stalled_ratio = std::min(1.0, stalled_ / logged);
  return figures;
}

}  // namespace jvmpulse
