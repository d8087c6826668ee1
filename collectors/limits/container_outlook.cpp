#include "collectors/limits/container_outlook.h"

#include <optional>

namespace jvmpulse {
namespace {

// Whether it holds however much of the heap is really in memory.
bool is_growth_certain(const MemoryFigures& memory, double limit, const std::optional<Exhaustion>& outside,
                       bool grows_as_a_whole) {
  if (!memory.resident_heap) return memory.max_heap.has_value();
  const MemoryFigures::Heap& heap = *memory.resident_heap;
  if (outside && heap.cannot_explain(outside->growth_per_second * outside->window_seconds)) return true;
  return grows_as_a_whole && (memory.max_heap >= limit ||
                              heap.cannot_explain(memory.container_with_full_heap().value_or(0) - limit));
}

}  // namespace

void ContainerOutlook::add_to(ResourceFigures& resources, const MemoryFigures& memory, double now) {
  if (!memory.container) return;
  const double limit = memory.container->ceiling().value_or(0);
  if (limit <= 0) return;
  const double held = memory.container->unreclaimable;

  std::optional<Exhaustion> outside;
  if (memory.resident_heap && !memory.heap_may_grow_unseen) {
    GrowthTrend& trend = memory.resident_heap->is_measured ? measured_outside_ : estimated_outside_;
    if (!memory.resident_heap->is_outdated) {
      heap_ = memory.resident_heap->touched;
      trend.observe({now, held - heap_});
      trend.fit(limit - heap_, {});
    }
    outside = trend.exhaustion(limit - heap_, now);
  }

  // Without the JVM's counters, all growth up to the heap's maximum may be its first use.
  const double max_heap = memory.max_heap.value_or(limit / 2);
  if (memory.resident_heap || held > max_heap || max_heap >= limit) whole_.observe({now, held});
  std::optional<Exhaustion> whole;
  if (!memory.resident_heap || memory.container_with_full_heap() > limit) {
    whole_.fit(limit, {});
    whole = whole_.exhaustion(limit, now);
  }

  resources.container_grows_outside_heap =
      outside && (!whole || 2 * outside->growth_per_second > whole->growth_per_second);
  resources.outlooks.push_back({.resource = Resource::kContainerMemory,
                                .used = held,
                                .limit = limit,
                                .exhaustion = whole ? whole : outside,
                                .is_guess = !is_growth_certain(memory, limit, outside, whole.has_value())});
}

}  // namespace jvmpulse
