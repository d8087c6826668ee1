#include "collectors/limits/machine_outlook.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

// Where the machine has little left, any JVM's small growth would use it up.
GrowthTrend::Evidence evidence_near_the_end(double limit) {
  constexpr double kLeastRise = 64 << 20;
  return {.least_rise_of_limit = std::max(GrowthTrend::Evidence().least_rise_of_limit, kLeastRise / limit)};
}

// On a large machine a leak is plain long before it has taken much of the room, so it is measured against the
// JVM's own size too.
GrowthTrend::Evidence evidence_for_its_size(double size, double room) {
  constexpr double kLeastRise = 256 << 20;
  constexpr double kFarthestEnd = 3 * 86400;
  return {.least_span = 60,
          .least_rise_of_room = 0,
          .least_rise_of_limit = std::max(kLeastRise, size / 3) / (size + room),
          .least_slope = room / kFarthestEnd};
}

}  // namespace

void MachineOutlook::add_to(ResourceFigures& resources, const MemoryFigures& memory,
                            const MachineMemory& machine, double now) {
  const double used = machine.total - machine.available;
  ResourceOutlook& outlook =
      resources.outlooks.emplace_back(ResourceOutlook{Resource::kMachineMemory, used, machine.total});
  if (!memory.process) return;
  const double held = memory.process->anonymous + memory.process->swapped;
  const double room = machine.available;
  machine_.observe({now, used});

  // Without the JVM's counters, all growth up to the heap's maximum may be its first use.
  const double max_heap = memory.max_heap.value_or(machine.total / 4);
  const double heap_to_come = max_heap - (memory.resident_heap ? memory.resident_heap->at_most : held);
  const auto outside = memory.resident_heap ? outside_heap(memory, held)
                       : heap_to_come < 0   ? std::optional(held)
                                            : std::nullopt;
  const MemoryFigures::Heap heap = memory.resident_heap.value_or(MemoryFigures::Heap{});
  GrowthTrend& outside_trend = heap.is_measured ? measured_outside_ : estimated_outside_;
  if (outside && !heap.is_outdated) {
    outside_ = *outside;
    outside_trend.observe({now, outside_});
  }
  const double whole =
      held + (memory.resident_heap && memory.heap_is_shared ? memory.resident_heap->touched : 0);
  whole_.observe({now, whole});
  if (const auto& container = memory.container;
      container && container->ceiling() && *container->ceiling() - container->unreclaimable <= room) {
    return;
  }

  std::optional<Exhaustion> own;
  if (outside) {
    outside_trend.fit(outside_ + room, evidence_near_the_end(outside_ + room));
    outside_trend.fit(outside_ + room, evidence_for_its_size(outside_, room));
    own = outside_trend.exhaustion(outside_ + room, now);
  }
  const bool is_outside_heap = own.has_value();
  if (!own && memory.max_heap && heap_to_come > room) {
    whole_.fit(whole + room, evidence_near_the_end(whole + room));
    own = whole_.exhaustion(whole + room, now);
  }
  if (!own || !is_the_cause(*own, machine, now)) return;
  outlook.exhaustion = own;
  outlook.is_guess = !heap.cannot_explain(is_outside_heap ? own->growth_per_second * own->window_seconds
                                                          : heap_to_come - room);
  resources.machine_grows_outside_heap = is_outside_heap;
}

std::optional<double> MachineOutlook::outside_heap(const MemoryFigures& memory, double held) {
  // The collector's tables grow with the heap that is in use.
  constexpr double kHeapWithTables = 1.1;
  if (memory.heap_is_shared) return held;
  const MemoryFigures::Heap heap = memory.resident_heap.value_or(MemoryFigures::Heap{});
  if (heap.is_measured) return held - kHeapWithTables * heap.touched;
  const Previous now{held, heap};
  const Previous before = std::exchange(previous_, now).value_or(now);
  // When a heap of regions is widened, its young objects move to new pages and leave the old ones resident.
  heap_may_move_ += std::clamp(heap.committed - before.heap.committed, 0.0, before.heap.touched);
  heap_may_move_ = std::clamp(heap.committed - heap.touched - heap_moved_, 0.0, heap_may_move_);
  const double unexplained = (held - before.held) - (heap.touched - before.heap.touched);
  const double moved = std::clamp(unexplained, 0.0, heap_may_move_);
  heap_may_move_ -= moved;
  heap_moved_ += moved;
  if (memory.heap_may_grow_unseen) return std::nullopt;
  return held - kHeapWithTables * heap.touched - heap_moved_;
}

bool MachineOutlook::is_the_cause(const Exhaustion& own, const MachineMemory& machine, double now) {
  constexpr double kLeastShareOfGrowth = 0.25;
  machine_.fit(machine.total, {});
  const auto all = machine_.growth(now);
  return !all || own.growth_per_second >= kLeastShareOfGrowth * all->slope;
}

}  // namespace jvmpulse
