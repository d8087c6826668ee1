#include "collectors/gc/symptoms/gc_watch.h"

#include <algorithm>
#include <cmath>

#include "collectors/gc/symptoms/gc_trigger.h"
#include "sources/jvm/hsperfdata/pause_inference.h"

namespace jvmpulse {
namespace {

constexpr double kShortestLongPause = 0.1;
constexpr std::size_t kLongPausesKept = 6;
constexpr std::size_t kMostSeconds = 17;  // enough for the window
constexpr double kRecentSeconds = 6;
constexpr double kFullHeapShare = 0.9;
constexpr double kNearlyFullForSeconds = 3;
// The counters of a collector that falls behind often show a heap that is full of garbage.
constexpr double kNearlyFullByCountersForSeconds = 8;

void add_to(GcTally& tally, const GcTally& more) {
  tally.count += more.count;
  tally.seconds += more.seconds;
}

}  // namespace

void GcWatch::add(const GcPause& pause, double count, const HeapShape& heap, double at) {
  const double seconds = pause.duration.count();
  second_at(at).paused += seconds;
  if (pause.kind == PauseKind::kDegenerated) add_to(second_at(at).degenerated, {count, seconds});
  if (pause.kind != PauseKind::kConcurrent) {
    tally(pause.cause, heap, {count, seconds}, at);
  } else if (heap.collector.is_concurrent()) {
    constexpr double kPausesOfACycle = 3;
    tally(pause.cause, heap, {count / kPausesOfACycle, seconds}, at);
  }

  const bool is_full = pause.kind == PauseKind::kFull;
  if (is_full && seconds >= kShortestLongPause * count) {
    auto& kept = full_pauses_.at(static_cast<std::size_t>(trigger_of(pause.cause, heap.collector)));
    kept.push_back({at, seconds / count});
    if (kept.size() > kLongPausesKept) kept.pop_front();
  }
  if (!pause.heap) return;
  const auto after = static_cast<double>(pause.heap->after);
  if (pause.heap_includes_old || is_full) live_bytes_ = after;
  if (!heap.collector.is_concurrent() || is_full) {
    follow_heap(after, pause.heap->capacity, is_full, heap);
  } else if (pause.kind == PauseKind::kConcurrent && heap.max) {  // a log has it in its cycles
    follow_concurrent_heap(after, *heap.max, false, at);
  }
}

void GcWatch::add(const GcCycle& cycle, const HeapShape& heap, double at) {
  if (!heap.collector.is_concurrent())
    return;  // G1's and CMS's marking follows a pause that has the same cause
  tally(cycle.cause, heap, {.count = 1}, at);
  if (!cycle.heap) return;
  const auto after = static_cast<double>(cycle.heap->after);
  if (cycle.heap_includes_old) live_bytes_ = after;
  const std::optional<double> capacity = cycle.heap->capacity;
  if (const auto max = heap.max ? heap.max : capacity) follow_concurrent_heap(after, *max, true, at);
}

void GcWatch::add(const GcStall& stall, double at) {
  Second& second = second_at(at);
  const double seconds = stall.duration.count();
  if (stall.kind == StallKind::kPacing) {
    second.paced += seconds;
    return;
  }
  add_to(second.stalls, {1, seconds});
  second.longest_stall = std::max(second.longest_stall, seconds);
}

void GcWatch::add_heap_reading(double used, const HeapShape& heap, double at) {
  // ZGC publishes its use only in pauses, before it has freed anything.
  if (heap.max && heap.collector != GcKind::kZgc) follow_concurrent_heap(used, *heap.max, false, at);
}

void GcWatch::add_cycle_reading(std::string_view cause, std::optional<double> used, const HeapShape& heap,
                                double at) {
  constexpr double kNoRoomShare = 0.99;
  tally(cause, heap, {.count = 1}, at);
  Second& second = second_at(at);
  ++second.readings;
  if (cause.empty()) return;
  ++second.readings_in_cycle;
  second.had_no_room |= heap.max && used >= kNoRoomShare * *heap.max;
}

GcWatch::Second& GcWatch::second_at(double at) {
  if (seconds_.empty() || std::abs(at - seconds_.back().at) >= 0.9) {
    if (seconds_.size() > kMostSeconds) seconds_.pop_front();
    seconds_.push_back({.at = at});
  }
  seconds_.back().until = std::max(seconds_.back().until, at);
  return seconds_.back();
}

void GcWatch::tally(std::string_view cause, const HeapShape& heap, GcTally more, double at) {
  if (cause.empty() || cause == PauseInference::kUnknownCause) return;
  add_to(second_at(at).collections.at(static_cast<std::size_t>(trigger_of(cause, heap.collector))), more);
}

// Only a full collection shows that the heap is full, but any collection can show that it no longer is.
void GcWatch::follow_heap(double after, std::optional<double> capacity, bool compacted,
                          const HeapShape& heap) {
  // By default the old generation is two thirds of the heap, and eden at least a ninth.
  constexpr double kFullShareOfGenerations = 0.75;
  const auto max = heap.max ? heap.max : capacity;  // a heap that could grow would have
  if (!max) return;
  const bool has_generations = heap.collector.has_fixed_generations();
  const bool is_full = after >= kFullHeapShare * *max;
  const double old_room = heap.old_max ? 0.98 * *heap.old_max : kFullShareOfGenerations * *max;
  if (!is_full && !(has_generations && heap.max && after >= old_room)) {
    full_heap_.reset();
  } else if (compacted || full_heap_) {
    full_heap_ = {.left = after, .max = *max, .overflows_old = !is_full};
  }
}

void GcWatch::follow_concurrent_heap(double used, double max, bool is_logged, double at) {
  if (used < kFullHeapShare * max) {
    nearly_full_.reset();
    full_heap_.reset();
    return;
  }
  nearly_full_is_logged_ = is_logged || (nearly_full_ && nearly_full_is_logged_);
  if (!nearly_full_) nearly_full_since_ = at;
  nearly_full_ = {.left = used, .max = max};
}

std::optional<Recurrence> GcWatch::recurrence_of(const std::deque<LongPause>& pauses, double now) {
  constexpr double kLeastShareOfTime = 0.005;
  std::size_t count = 0;
  double seconds = 0;
  double first = now;
  for (const LongPause& pause : pauses) {
    if (now - pause.at > kRecurrenceWindowSeconds) continue;
    ++count;
    seconds += pause.seconds;
    first = std::min(first, pause.at);
  }
  // One collection often takes two attempts, and two short ones may be chance.
  if (count < 2 || (count == 2 && seconds < 0.5) || pauses.back().at - first < 2) return std::nullopt;
  const double every = (pauses.back().at - first) / static_cast<double>(count - 1);
  const double mean = seconds / static_cast<double>(count);
  const bool overdue = now - pauses.back().at > std::max(kWindowSeconds, 2 * every);
  if (overdue || mean < kLeastShareOfTime * every) return std::nullopt;
  return Recurrence{count, every, mean};
}

GcSymptoms GcWatch::symptoms(double now) const {
  GcSymptoms symptoms{.window_seconds = std::min(kWindowSeconds, now - start_),
                      .live_bytes = live_bytes_,
                      .full_heap = full_heap_};
  // What is allocated during a cycle outlives it, so one high figure proves nothing.
  const double needed = nearly_full_is_logged_ ? kNearlyFullForSeconds : kNearlyFullByCountersForSeconds;
  if (nearly_full_ && now - nearly_full_since_ >= needed) symptoms.full_heap = nearly_full_;
  int readings = 0;
  int readings_in_cycle = 0;
  bool had_no_room = false;
  for (const Second& second : seconds_) {
    if (now - second.at >= kWindowSeconds) {
      // One that reaches into the window is left out, and so is the time that it covers.
      symptoms.window_seconds = std::min(symptoms.window_seconds, now - second.until);
      continue;
    }
    symptoms.paused_seconds += second.paused;
    for (std::size_t trigger = 0; trigger < kGcTriggerCount; ++trigger) {
      add_to(symptoms.collections[trigger], second.collections[trigger]);
    }
    add_to(symptoms.stalls, second.stalls);
    symptoms.longest_stall_seconds = std::max(symptoms.longest_stall_seconds, second.longest_stall);
    symptoms.paced_seconds += second.paced;
    add_to(symptoms.degenerated, second.degenerated);
    had_no_room |= second.had_no_room;
    if (now - second.at >= kRecentSeconds) continue;
    readings += second.readings;
    readings_in_cycle += second.readings_in_cycle;
  }
  const bool hardly_rests = readings_in_cycle >= 3 && 4 * readings_in_cycle >= 3 * readings;
  const bool may_be_full = nearly_full_ && now - nearly_full_since_ >= kNearlyFullForSeconds;
  symptoms.may_fall_behind = readings > 0 && (hardly_rests || had_no_room || may_be_full ||
                                              symptoms.of(GcTrigger::kStall).count > 0);
  for (std::size_t trigger = 0; trigger < kGcTriggerCount; ++trigger) {
    symptoms.recurrences[trigger] = recurrence_of(full_pauses_[trigger], now);
  }
  return symptoms;
}

}  // namespace jvmpulse
