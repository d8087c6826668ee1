#include "collectors/heap/heap_room.h"

#include <algorithm>

namespace jvmpulse {

HeapRoom heap_room_of(const Facts& facts, const Figures& figures) {
  const HeapFigures& heap = figures.heap;
  GcKind collector = facts.jvm_stats ? facts.jvm_stats->gc : GcKind();
  if (figures.pause_stream && !collector.is_known()) collector = figures.pause_stream->collector;
  if (!heap.max || !collector.has_fixed_generations()) return {heap.max, heap.max};

  const double old = heap.old_max.value_or(*heap.max * 2 / 3);
  // Parallel leaves both survivor spaces empty, and may widen each to a third of the young generation.
  if (collector == GcKind::kParallel)
    return {old + std::max((*heap.max - old) / 3, heap.eden_committed.value_or(0)), old};
  // The others leave one, which is a tenth of it by default.
  return {*heap.max - (*heap.max - old) / 10, old};
}

}  // namespace jvmpulse
