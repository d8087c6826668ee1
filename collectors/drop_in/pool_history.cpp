#include "collectors/drop_in/pool_history.h"

#include <algorithm>
#include <cmath>

namespace jvmpulse {
namespace {

// G1's mixed collections count as young ones.
bool has_new_old_collection(const Figures& figures) {
  return figures.pause_stream &&
         std::any_of(
             figures.pause_stream->pauses.begin(), figures.pause_stream->pauses.end(),
             [](const StreamedPause& each) { return !each.from_backlog && each.pause.heap_includes_old; });
}

// The application allocates throughout a cycle and after it, so only the log has what a cycle left.
void take_logged_cycles(const Figures& figures, const PoolBean& pool, PoolHistory::Past& past) {
  if (!figures.pause_stream) return;
  for (const StreamedPause& each : figures.pause_stream->pauses) {
    if (!each.is_logged || !each.pause.heap || !each.pause.heap_includes_old) continue;
    past.collected = pool.use;
    past.used_after_any_collection = past.collected->used = static_cast<double>(each.pause.heap->after);
  }
}

}  // namespace

void PoolHistory::update(const std::vector<PoolBean>& pools, const JvmStats& stats, const Figures& figures) {
  using Kind = PoolBean::Kind;
  if (stats.in_pause_for && counted_) {
    // The counters are half written.
    for (const PoolBean& pool : pools) pools_.try_emplace(pool.name);
    return;
  }
  Collections counts;
  for (const CollectionTotals& totals : stats.collections) {
    counts.any += totals.count;
    const bool is_collection = stats.gc == GcKind::kCms || !collector_bean(stats, totals.kind).empty();
    if (totals.kind != "young" && is_collection) counts.of_old += totals.count;
  }
  const bool any_collected = !counted_ || counts.any != counted_->any;
  const bool old_collected =
      has_new_old_collection(figures) || (counted_ && counts.of_old != counted_->of_old);
  counted_ = counts;

  for (const PoolBean& pool : pools) {
    Past& past = pools_[pool.name];
    if (std::isnan(pool.use.used)) continue;
    if (pool.kind == Kind::kEden || pool.kind == Kind::kWholeHeap) {
      const bool misses_major_cycles = stats.gc == GcKind::kZgc && pool.kind == Kind::kEden;
      if (figures.pauses && figures.pauses->allocated && !misses_major_cycles) {
        past.allocated = figures.pauses->allocated;
      }
    } else {
      past.allocated = past.allocated.value_or(0) + std::max(0.0, pool.use.used - past.used);
    }
    const bool has_shrunk = pool.use.used < past.used;
    past.used = pool.use.used;
    if (pool.kind == Kind::kNonHeap) continue;
    if (stats.gc == GcKind::kShenandoah) take_logged_cycles(figures, pool, past);
    // ZGC publishes its use before a cycle has freed anything.
    if (stats.gc.is_concurrent()) continue;

    const bool is_young = pool.kind != Kind::kOld;
    if (any_collected || has_shrunk) past.used_after_any_collection = pool.use.used;
    const bool none_yet = counts.any == 0;
    const bool is_untouched_old =
        !past.collected && !is_young && counts.of_old == 0 && stats.gc != GcKind::kG1;
    if (!none_yet && (is_young ? any_collected : old_collected || has_shrunk)) {
      past.collected = pool.use;
      if (is_young && pool.kind == Kind::kEden) past.collected->used = 0;
    } else if (none_yet || is_untouched_old) {
      past.collected = {0, 0, pool.use.max, pool.use.initial};
    }
  }
}

}  // namespace jvmpulse
