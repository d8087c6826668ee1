#include "collectors/limits/container_outlook.h"

namespace jvmpulse {

void ContainerOutlook::add_to(ResourceFigures& resources, const MemoryFigures& memory, double now) {
  if (!memory.container) return;
  const double limit = memory.container->ceiling().value_or(0);
  if (limit <= 0) return;
  const double held = memory.container->unreclaimable;

  std::optional<Exhaustion> outside;
  if (memory.resident_heap && !memory.heap_may_grow_unseen) {
    const double heap = memory.resident_heap->touched;
    outside_heap_.observe({now, held - heap});
    outside_heap_.fit(limit - heap, {});
    outside = outside_heap_.exhaustion(limit - heap, now);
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
  resources.outlooks.push_back({Resource::kContainerMemory, held, limit, whole ? whole : outside});
}

}  // namespace jvmpulse
