#include "sources/hotspot/native/resident_counts.h"

#include <algorithm>
#include <utility>

namespace jvmpulse::hotspot {

NativeMemory split_into_parts(const ResidentCounts& counts) {
  using Part = ResidentPart;
  const auto counted = [&](AreaUse use) { return counts.resident.at(static_cast<std::size_t>(use)); };
  const auto failure_of = [&](Part part) -> const std::optional<Problem>& {
    return counts.failures.at(static_cast<std::size_t>(part == Part::kMallocFree ? Part::kMallocUsed : part));
  };
  const ProcessMemory& totals = counts.totals;

  // What is left of the anonymous memory as each part is taken from it. A sample may overshoot.
  double left = totals.anonymous;
  const auto take = [&](double bytes) {
    const double taken = std::clamp(bytes, 0.0, left);
    left -= taken;
    return taken;
  };
  NativeMemory memory{.swapped = totals.swapped, .huge_pages = totals.huge_pages};
  const double backed = totals.file + totals.shared;
  // ZGC's heap is shared memory. One that -XX:AllocateHeapAt has put on a disk is a file.
  const bool is_heap_on_disk = totals.shared < counted(AreaUse::kSharedHeap) / 2;
  const double shared_heap =
      std::min(counted(AreaUse::kSharedHeap), is_heap_on_disk ? backed : totals.shared);
  memory[Part::kFiles] = backed - shared_heap + take(counted(AreaUse::kFileCopy));
  memory[Part::kCode] = take(counted(AreaUse::kCode));
  memory[Part::kMetaspace] = take(counted(AreaUse::kMetaspace));
  memory[Part::kStacks] = take(counted(AreaUse::kStack));
  memory[Part::kMallocFree] = take(std::min(counts.malloc_free, counted(AreaUse::kMalloc)));
  memory[Part::kMallocUsed] = take(counted(AreaUse::kMalloc) - memory[Part::kMallocFree].value_or(0));
  double other = take(counted(AreaUse::kUnclaimed));
  const double anonymous_heap = take(counts.heap_size);
  memory[Part::kHeap] = anonymous_heap + shared_heap;
  other += left;
  memory.outside_heap =
      totals.anonymous - anonymous_heap + std::min(counts.swapped_outside_heap, totals.swapped);

  for (const Part part : kResidentParts) {
    const auto& failure = failure_of(part);
    if (!failure) continue;
    other += std::exchange(memory[part], std::nullopt).value_or(0);
    memory.why_absent.at(static_cast<std::size_t>(part)) = *failure;
  }
  memory[Part::kOther] = other;
  // The JDK has its buffers from malloc, and fills them with zeros, so they are resident.
  if (!failure_of(Part::kDirectBuffers)) {
    std::optional<double>& around = memory[memory[Part::kMallocUsed] ? Part::kMallocUsed : Part::kOther];
    const double direct = std::min(counts.direct_buffers, around.value_or(0));
    memory[Part::kDirectBuffers] = direct;
    around = around.value_or(0) - direct;
  }
  return memory;
}

}  // namespace jvmpulse::hotspot
