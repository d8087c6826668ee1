#include "collectors/gc/log_audit.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

// A log's stamps are in milliseconds, and are taken a little after the counters'.
constexpr Seconds kStampError{0.002};
// Beyond what any tick brings. It bounds memory while a log stays behind, or the counters stay unread.
constexpr std::size_t kMostUnpaired = 1 << 16;

bool is_young_collection(PauseKind kind) { return kind == PauseKind::kYoung || kind == PauseKind::kMixed; }

// Takes `count` pauses out of a group. False if none is left.
bool shrink(CountedPause& group, std::uint64_t count, Seconds duration) {
  group.count -= count;
  group.pause.duration = std::max(Seconds(), group.pause.duration - duration);
  return group.count > 0;
}

bool shrink_evenly(CountedPause& group, std::uint64_t count) {
  return shrink(group, count,
                group.pause.duration * static_cast<double>(count) / static_cast<double>(group.count));
}

void note_time(std::deque<Nanos>& times, Nanos now) {
  times.push_back(now);
  if (times.size() > kMostUnpaired) times.pop_front();
}

// How many of `count` the entries of `times` make up for. Those are used up.
std::uint64_t use_up(std::deque<Nanos>& times, std::uint64_t count) {
  const std::uint64_t used = std::min<std::uint64_t>(count, times.size());
  times.erase(times.begin(), times.begin() + static_cast<std::ptrdiff_t>(used));
  return used;
}

}  // namespace

LogAudit::Ledger& LogAudit::ledger_of(PauseKind kind) { return ledgers_[is_young_collection(kind) ? 0 : 1]; }

void LogAudit::expect(std::span<const CountedPause> counted, Nanos now) {
  for (Ledger& ledger : ledgers_) ledger.logged_ahead = 0;
  if (!counted_until_) counted_until_ = Seconds();
  for (CountedPause one : counted) {
    counted_until_ = std::max(counted_until_, one.pause.end_uptime);
    Ledger& ledger = ledger_of(one.pause.kind);
    if (!shrink_evenly(one, use_up(ledger.logged_first, one.count))) continue;
    if (ledger.waiting.size() >= kMostUnpaired) {
      one.count += ledger.waiting.back().counted.count;
      one.pause.duration += ledger.waiting.back().counted.pause.duration;
      ledger.waiting.pop_back();
    }
    ledger.waiting.push_back({std::move(one), now});
  }
}

void LogAudit::take_logged(const GcPause& pause, Nanos now, std::vector<Entry>& out) {
  Ledger& ledger = ledger_of(pause.kind);
  if (was_passed_on(pause, ledger)) {
    if (ledger.stood_in > 0) --ledger.stood_in;
    return;
  }
  if (pause.end_uptime) pass_on_earlier_than(*pause.end_uptime - pause.duration, ledger, out);

  Entry entry{.counted = {.pause = pause}, .is_logged = true};
  if (ledger.waiting.empty()) {
    note_time(ledger.logged_first, now);
    if (counted_until_ && pause.end_uptime &&
        *pause.end_uptime - pause.duration + kStampError > *counted_until_)
      ++ledger.logged_ahead;
  } else {
    CountedPause& twin = ledger.waiting.front().counted;
    if (!pause.end_uptime && !twin.is_history) entry.counted.pause.end_uptime = twin.pause.end_uptime;
    if (!shrink(twin, 1, pause.duration)) ledger.waiting.pop_front();
  }
  if (pause.kind == PauseKind::kFull) note_time(full_pauses_, now);
  out.push_back(std::move(entry));
}

// A log is in order, so it has lost those that ended before the pause of its newest line began.
void LogAudit::pass_on_earlier_than(Seconds start, const Ledger& ledger, std::vector<Entry>& out) {
  // Unless a later one can be that very pause, its stamp is just late.
  if (ledger.waiting.empty() || ledger.waiting.back().counted.pause.end_uptime < start - kStampError) return;
  std::optional<Seconds> lost_until;
  for (const Waiting& one : ledger.waiting) {
    const GcPause& pause = one.counted.pause;
    if (one.counted.is_history || pause.end_uptime >= start - kStampError) break;
    const bool end_is_known = pause.end_uptime <= one.counted.start_uptime + pause.duration + kStampError;
    if (end_is_known) lost_until = pause.end_uptime;
  }
  pass_on_while(
      [&](const CountedPause& counted, Nanos /*since*/) {
        return &ledger_of(counted.pause.kind) == &ledger && counted.pause.end_uptime <= lost_until;
      },
      out);
}

bool LogAudit::was_passed_on(const GcPause& pause, const Ledger& ledger) const {
  if (!stood_in_until_) return false;
  const bool has_no_twin = ledger.waiting.empty() && ledger.stood_in > 0;
  if (!pause.end_uptime) return has_no_twin;
  const Seconds start = *pause.end_uptime - pause.duration;
  return start + kStampError < *stood_in_until_ || (start < *stood_in_until_ + kStampError && has_no_twin);
}

void LogAudit::give_up(Nanos waited_since, std::vector<Entry>& out) {
  pass_on_while([&](const CountedPause& /*counted*/, Nanos since) { return since <= waited_since; }, out);
}

template <typename Predicate>
void LogAudit::pass_on_while(Predicate is_lost, std::vector<Entry>& out) {
  for (;;) {
    Ledger* oldest = nullptr;
    for (Ledger& ledger : ledgers_) {
      if (ledger.waiting.empty() || !is_lost(ledger.waiting.front().counted, ledger.waiting.front().since))
        continue;
      const auto end_of = [](const Ledger& one) { return one.waiting.front().counted.pause.end_uptime; };
      if (oldest == nullptr || end_of(ledger) < end_of(*oldest)) oldest = &ledger;
    }
    if (oldest == nullptr) return;
    CountedPause lost = std::move(oldest->waiting.front().counted);
    oldest->waiting.pop_front();
    excuse_nested(lost);
    if (lost.count == 0) continue;
    oldest->stood_in += lost.count;
    stood_in_until_ = std::max(stood_in_until_, lost.pause.end_uptime);
    out.push_back({.counted = std::move(lost)});
  }
}

void LogAudit::excuse_nested(CountedPause& counted) {
  if (counts_nested_ && is_young_collection(counted.pause.kind))
    shrink_evenly(counted, use_up(full_pauses_, counted.count));
}

void LogAudit::forget_unmatched_history() {
  const auto keep_newest = [](std::deque<Nanos>& times, std::size_t count) {
    use_up(times, times.size() - std::min(times.size(), count));
  };
  for (Ledger& ledger : ledgers_) keep_newest(ledger.logged_first, ledger.logged_ahead);
  keep_newest(full_pauses_, ledger_of(PauseKind::kFull).logged_ahead);
}

void LogAudit::forget_unmatched(Nanos logged_before) {
  for (std::deque<Nanos>* times : {&ledgers_[0].logged_first, &ledgers_[1].logged_first, &full_pauses_}) {
    while (!times->empty() && times->front() < logged_before) times->pop_front();
  }
}

}  // namespace jvmpulse
