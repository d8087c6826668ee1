#include "collectors/limits/resident_heap.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

namespace jvmpulse {
namespace {

// What the smallest JVM holds beside its heap and metaspace.
constexpr double kLeastNativeBytes = 12 << 20;

double collections_of(const JvmStats& stats, std::string_view kind) {
  const auto totals = std::ranges::find(stats.collections, kind, &CollectionTotals::kind);
  return totals == stats.collections.end() ? 0 : totals->count;
}

}  // namespace

MemoryFigures::Heap ResidentHeap::estimate(const JvmStats& stats, const MemoryUse& heap, double anonymous) {
  // The heap may have been touched before we came, or at its start by -XX:+AlwaysPreTouch.
  if (!first_) {
    const double metaspace = stats.metaspace ? stats.metaspace->committed : 0;
    first_ = FirstSight{.anonymous = anonymous, .heap_at_most = anonymous - metaspace - kLeastNativeBytes};
  }
  const Tick tick{.anonymous = anonymous,
                  .committed = heap.committed,
                  .young_collections = collections_of(stats, "young"),
                  .full_collections = collections_of(stats, "full")};
  const Tick before = std::exchange(previous_, tick).value_or(tick);
  first_->heap_at_most = std::min(first_->heap_at_most, heap.committed);

  const std::vector<HeapPool> undivided{{"heap", heap}};
  const std::vector<HeapPool>& pools = stats.pools.empty() ? undivided : stats.pools;
  pools_.resize(pools.size());
  double touched = 0;
  may_grow_unseen_ = false;
  for (std::size_t index = 0; index < pools.size(); ++index) {
    const auto& [name, use] = pools[index];
    Pool& pool = pools_[index];
    // How full a pool was just before it was collected does not show in any tick.
    if (name == "eden" && tick.young_collections > before.young_collections) {
      pool.touched = std::max(pool.touched, pool.committed);
    }
    // An eden that reads 0 between collections may have been widened, and be in use for the first time.
    if (name == "eden" && stats.heap_use_lags && pool.touched > 0 && pool.touched < use.committed) {
      pool.touched = std::min(use.committed, pool.touched + std::max(0.0, tick.anonymous - before.anonymous));
    }
    if (name == "old" && tick.full_collections > before.full_collections) {
      pool.touched += std::max(0.0, tick.anonymous - before.anonymous);
    }
    // Survivors are copied between two spaces. The use is NaN until the JVM first tells it.
    pool.touched = std::fmax(pool.touched, name == "survivor" ? 2 * use.used : use.used);
    if (name == "eden") may_grow_unseen_ = pool.touched == 0 && anonymous - first_->anonymous < use.committed;
    if (tick.committed < before.committed) pool.touched = std::min(pool.touched, use.committed);
    pool.committed = use.committed;
    touched += pool.touched;
  }
  touched = std::min(touched, heap.committed);
  return {.touched = touched,
          .at_most = std::min(std::max(touched, first_->heap_at_most), anonymous),
          .committed = heap.committed,
          // Serial's pools stay in place, and fill from their starts.
          .unseen_at_most =
              stats.gc == GcKind::kSerial ? 0 : std::max(0.0, std::min(heap.committed, anonymous) - touched)};
}

}  // namespace jvmpulse
