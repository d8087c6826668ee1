#include "collectors/heap/heap_room.h"

#include <algorithm>

namespace jvmpulse {

HeapRoom heap_room_of(const Facts& facts, const Figures& figures) {
  const HeapFigures& heap = figures.heap;
  GcKind collector = facts.jvm_stats ? facts.jvm_stats->gc : GcKind();
  if (figures.pause_stream && !collector.is_known()) collector = figures.pause_stream->collector;
  if (!heap.max) return {};
  if (!collector.has_fixed_generations()) {
    // G1 needs a region for eden, and has others for the class archive. Shenandoah keeps 5% to copy into.
    constexpr double kFewRegions = 4 << 20;
    const double reserve =
        std::max(kFewRegions, *heap.max * (collector == GcKind::kShenandoah ? 0.05 : 0.005));
    return {heap.max, heap.max, std::max(*heap.max / 2, *heap.max - reserve)};
  }
  // Both survivor spaces stay empty. Each is a tenth of the young generation, and Parallel may widen it to a
  // third.
  const double old = heap.old_max.value_or(*heap.max * 2 / 3);
  const double young = *heap.max - old;
  const double eden =
      collector == GcKind::kParallel ? std::max(young / 3, heap.eden_committed.value_or(0)) : 0.8 * young;
  return {old + eden, old, old + eden};
}

}  // namespace jvmpulse
