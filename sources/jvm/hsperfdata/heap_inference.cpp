#include "sources/jvm/hsperfdata/heap_inference.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmpulse {
namespace {

std::int64_t whole_bytes(double bytes) { return std::llround(std::clamp(bytes, 0.0, 1e15)); }

bool collects(const CountedPause& counted) {
  return counted.pause.kind == PauseKind::kYoung || counted.pause.kind == PauseKind::kFull;
}

}  // namespace

void HeapInference::describe(const GcCounters& counters, const JvmStats& stats,
                             std::span<CountedPause> ended) {
  if (!stats.heap) return;
  const Spaces now = spaces_of(stats);
  if (!ended.empty() && stats.heap->used > 0) {
    if (stats.gc == GcKind::kZgc) {
      describe_zgc_cycle(counters, stats, ended.back().pause);
    } else {
      describe_collection(counters, stats, now, ended);
    }
  }
  previous_ = now;
}

HeapInference::Spaces HeapInference::spaces_of(const JvmStats& stats) {
  constexpr double kFullShare = 0.95;
  Spaces spaces;
  for (const HeapPool& pool : stats.pools) {
    const double used = std::isnan(pool.use.used) ? 0 : pool.use.used;
    if (pool.name == "eden") {
      spaces.eden = used;
      spaces.eden_capacity = pool.use.committed;
    } else if (pool.name == "survivor") {
      spaces.survivors = used;
    } else if (pool.name == "old") {
      spaces.old = used;
      spaces.old_is_full = stats.gc != GcKind::kG1 && pool.use.max && used >= kFullShare * *pool.use.max;
    }
  }
  return spaces;
}

void HeapInference::describe_collection(const GcCounters& counters, const JvmStats& stats, const Spaces& now,
                                        std::span<CountedPause> ended) {
  constexpr double kClearlyLess = 0.99;
  const auto newest = std::find_if(ended.rbegin(), ended.rend(), collects);
  if (newest == ended.rend()) return;
  GcPause& pause = newest->pause;
  std::uint64_t young = 0;
  std::uint64_t full = 0;
  for (const CountedPause& counted : ended) {
    if (collects(counted)) (counted.pause.kind == PauseKind::kYoung ? young : full) += counted.count;
  }

  // A collection empties eden, unless the old space has no room for what lives there.
  const double after =
      now.survivors + now.old + (now.old_is_full && pause.kind == PauseKind::kFull ? now.eden : 0);
  // Old space that has shrunk since the last collection shows that this one was mixed, or followed a sweep.
  pause.heap_includes_old = full > 0 || (old_after_ && now.old < kClearlyLess * *old_after_);
  if (previous_) {
    const bool eden_was_full = stats.gc != GcKind::kG1 && pause.cause == "Allocation Failure";
    const double capacity = std::max(previous_->eden, previous_->eden_capacity);
    const double eden =
        eden_was_full ? capacity : std::clamp(counters.buffer_bytes, previous_->eden, capacity);
    const double eden_left = now.old_is_full && full > 0 ? std::min(eden, now.eden) : 0;
    const double straight_into_old = old_after_ ? std::max(0.0, previous_->old - *old_after_) : 0;
    // A full collection that follows a young one finds eden empty.
    pause.allocated_bytes =
        whole_bytes((eden - eden_left) * static_cast<double>(std::max(young, full)) + straight_into_old);
    if (full == 0) pause.promoted_bytes = whole_bytes(now.old - previous_->old);
  }
  const double before = heap_after_.value_or(after) + static_cast<double>(pause.allocated_bytes.value_or(0));
  pause.heap = {whole_bytes(before), whole_bytes(after), whole_bytes(stats.heap->committed)};
  old_after_ = now.old;
  heap_after_ = after;
}

// ZGC publishes its use only in pauses, before it has freed anything. What the previous cycle left is that
// use, less what has been allocated since. With generations that allocation is not published whole. But a
// major cycle's last pauses follow its young collection, and so show what lives on in the young generation.
void HeapInference::describe_zgc_cycle(const GcCounters& counters, const JvmStats& stats, GcPause& pause) {
  const double used = stats.heap->used;
  const double old = spaces_of(stats).old;
  const auto& major = counters.collectors[GcCounters::kConcurrent];
  const bool is_major = major && major->last_exit == pause.end_uptime;
  const bool has_ended = counters.cause.empty();
  if (is_major && has_ended) young_after_major_ = used - old;

  if (std::exchange(buffer_mark_, counters.buffer_mark) == counters.buffer_mark) return;
  const bool has_generations = stats.pools.size() > 1;
  if (!has_generations) pause.allocated_bytes = whole_bytes(counters.buffer_bytes);
  const double left =
      has_generations ? std::min(used, old + young_after_major_) : used - counters.buffer_bytes;
  if (left <= 0) return;
  pause.heap = {whole_bytes(used), whole_bytes(left), whole_bytes(stats.heap->committed)};
  pause.heap_includes_old = is_major;
}

}  // namespace jvmpulse
