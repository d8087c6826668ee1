// Memory outside the heap, whether or not a limit is near.

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/format.h"
#include "findings/families.h"
#include "findings/native_growth.h"
#include "findings/outlook.h"
#include "sources/hotspot/native/native_memory.h"

namespace jvmpulse {
namespace {

constexpr Check kNativeMemoryCheck{"native_memory", "memory outside the heap"};

// The finding of that limit says more.
bool has_own_forecast(ResidentPart part, const ResourceFigures& resources) {
  const auto is_forecast = [&](Resource resource) {
    const ResourceOutlook* outlook = resources.find(resource);
    return outlook != nullptr && outlook->exhaustion;
  };
  if (part == ResidentPart::kStacks) return is_forecast(Resource::kThreads);
  return part == ResidentPart::kMetaspace &&
         (is_forecast(Resource::kMetaspace) || is_forecast(Resource::kClassSpace));
}

// Traces tell class loaders that pile up from a long start, and from those that the JVM will free.
bool is_native_leak(const PartGrowth& growth, const LeakFigures& leaks) {
  constexpr double kLeastRiseOfAPile = 32 << 20;
  if (growth.part != ResidentPart::kMetaspace) return growth.is_leak;
  if (leaks.loaders_pile_up) return growth.bytes_per_second * growth.window_seconds >= kLeastRiseOfAPile;
  return growth.is_leak && !leaks.loaders_are_garbage;
}

Answer judge_native_memory_growing(const Facts& facts, const Figures& figures) {
  const NativeFigures& native = figures.native;
  if (!native.latest) return unknown_from(facts.native_memory);
  const auto leak = std::ranges::find_if(native.growing, [&](const PartGrowth& growth) {
    return is_native_leak(growth, figures.leaks) && !has_own_forecast(growth.part, figures.resources);
  });
  if (leak == native.growing.end()) return Answer::clear();
  Diagnosis diagnosis = explain_part_growth(*leak, figures);
  diagnosis.evidence =
      fmt::format("Outside the heap, {} has grown by {} for {}. It is {} of the {} that are resident.{}",
                  phrase_of(leak->part), rough_growth(Resource::kMachineMemory, leak->bytes_per_second),
                  time_span(leak->window_seconds), in_mebibytes((*native.latest)[leak->part].value_or(0)),
                  in_mebibytes(native.latest->resident()), diagnosis.evidence);
  diagnosis.awaits_place = native.wants_traces && facts.heap_trace && !figures.leaks.earlier;
  return diagnosis;
}

// Under another allocator, glibc holds nothing.
Answer judge_malloc_holds_free_memory(const Facts& facts, const Figures& figures) {
  constexpr double kShortOfRoom = 0.85;
  const NativeFigures& native = figures.native;
  if (!native.latest) return unknown_from(facts.native_memory);
  if (native.hoarded_seconds.value_or(0) < NativeFigures::kSecondsOfALastingHoard) return Answer::clear();
  const auto free = (*native.latest)[ResidentPart::kMallocFree];
  if (!free) return native.latest->why_absent.at(static_cast<std::size_t>(ResidentPart::kMallocFree));
  Diagnosis diagnosis{
      .evidence = fmt::format("malloc holds {} that are free, of the {} that are resident. They are no leak, "
                              "but count against every limit.",
                              in_mebibytes(*free), in_mebibytes(native.latest->resident())),
      .remedy = kTrimNativeHeap,
      .subject = std::string(name_of(ResidentPart::kMallocFree))};
  const ResourceOutlook* container = figures.resources.find(Resource::kContainerMemory);
  if (container != nullptr && container->utilization() >= kShortOfRoom) {
    diagnosis.evidence +=
        fmt::format(" The container holds {}.", share_in_mebibytes(container->used, container->limit));
    diagnosis.severity = Severity::kWarning;
  }
  return diagnosis;
}

}  // namespace

std::vector<Rule> native_rules() {
  return {
      {.name = "native_memory_growing",
       .title = "Memory outside the heap is growing",
       .severity = Severity::kWarning,
       .check = kNativeMemoryCheck,
       .meaning =
           "One part of the resident memory has grown steadily by 64 MiB and by 5% of the heap, over 30 s or "
           "more. The metaspace and the stacks take 192 MiB over 2 minutes, or 32 MiB where class loaders "
           "pile up. The subject is the holder of the Java objects that grow with it, or else the part.",
       .advice = "Close what the subject holds, or look for a leak in a native library.",
       .topics = {Topic::kMemory},
       .sources = {&Facts::native_memory, &Facts::heap_trace},
       .needs = {&Figures::native, &Figures::leaks, &Figures::resources},
       .judge = judge_native_memory_growing},
      {.name = "malloc_holds_free_memory",
       .title = "malloc holds much memory that is free",
       .severity = Severity::kInfo,
       .check = kNativeMemoryCheck,
       .meaning = "For 15 s, glibc's malloc has kept 128 MiB and a fifth of the resident memory that the "
                  "application has freed. A warning if the container is 85% full.",
       .advice = "Add -XX:TrimNativeHeapInterval=60000 to the JVM's options, or set MALLOC_ARENA_MAX=2.",
       .topics = {Topic::kMemory},
       .sources = {&Facts::native_memory},
       .needs = {&Figures::native, &Figures::resources},
       .judge = judge_malloc_holds_free_memory},
  };
}

}  // namespace jvmpulse
