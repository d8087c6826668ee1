// Memory that has run out, or that threads must wait for.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/format.h"
#include "findings/rules.h"

namespace jvmpulse {

std::optional<Diagnosis> diagnose_out_of_memory(const Figures& figures) {
  if (!figures.gc_symptoms.now || !figures.gc_symptoms.now->out_of_memory) return std::nullopt;
  const auto error = [](const char* lack, const char* remedy) {
    return Diagnosis{fmt::format("Its log shows an OutOfMemoryError{}.", lack), remedy};
  };
  switch (*figures.gc_symptoms.now->out_of_memory) {
    case OutOfMemoryKind::kHeap:
    case OutOfMemoryKind::kGcOverhead:
      return error(" for lack of heap",
                   "Restart it with -XX:+HeapDumpOnOutOfMemoryError and a larger -Xmx: the error may have "
                   "ended threads that it needs.");
    case OutOfMemoryKind::kMetaspace:
      return error(" for lack of metaspace",
                   "Raise -XX:MaxMetaspaceSize. If it comes again, jcmd PID VM.classloader_stats shows which "
                   "class loaders pile up.");
    case OutOfMemoryKind::kDirectMemory:
      return error(" for lack of direct memory", "Raise -XX:MaxDirectMemorySize.");
    case OutOfMemoryKind::kThreads:
      return error(" from a thread that could not be started",
                   "Bound the pool that grows; jcmd PID Thread.print shows which it is.");
    case OutOfMemoryKind::kOther:
      break;
  }
  return error("", "Read the error's message in the log: it names what ran out.");
}

std::optional<Diagnosis> diagnose_full_heap(const Figures& figures) {
  if (!figures.gc_symptoms.now || !figures.gc_symptoms.now->full_heap) return std::nullopt;
  const FullHeap& heap = *figures.gc_symptoms.now->full_heap;
  std::string evidence =
      fmt::format("{} of the heap's {} are still in use after collection{}.", in_mebibytes(heap.left),
                  in_mebibytes(heap.max), heap.overflows_old ? ", which fills the old generation" : "");
  if (figures.pause_burden && figures.pause_burden->paused >= 0.01) {
    evidence += fmt::format(" Pauses took {:.0f}% of the time.", 100 * figures.pause_burden->paused);
  }
  return Diagnosis{std::move(evidence),
                   fmt::format("See what fills it with jcmd PID GC.class_histogram, then restart it; with {} "
                               "if that is no leak.",
                               heap_flag(2 * heap.max))};
}

// Pages that lie in swap and are never wanted cost nothing.
std::optional<Diagnosis> diagnose_swapping(const Figures& figures) {
  constexpr double kLeastFaultsPerSecond = 10;
  constexpr double kLeastSwappedBytes = 1 << 20;
  if (!figures.memory || !figures.memory->process) return std::nullopt;
  const MemoryFigures& memory = *figures.memory;
  const double faults = memory.major_faults_per_second.value_or(0);
  if (memory.process->swapped < kLeastSwappedBytes || faults < kLeastFaultsPerSecond) return std::nullopt;
  const auto limit = memory.container ? memory.container->limit : std::nullopt;
  const bool is_at_limit = limit && memory.container->working_set >= 0.8 * *limit;
  return Diagnosis{
      fmt::format("{} of its memory are in swap, and it waits for a page to be read {:.0f} times a second.",
                  in_mebibytes(memory.process->swapped), faults),
      is_at_limit ? "Raise the container's memory limit, or lower -Xmx: a collection touches the whole heap."
                  : "Free memory on the machine, or lower -Xmx: a collection touches the whole heap."};
}

std::optional<Diagnosis> diagnose_allocation_stalls(const Figures& figures) {
  constexpr double kLeastStalledSeconds = 0.05;
  constexpr double kLeastPacedSeconds = 0.5;
  if (!figures.gc_symptoms.now) return std::nullopt;
  const GcSymptoms& symptoms = *figures.gc_symptoms.now;
  std::vector<std::string> signs;
  if (symptoms.stalls.seconds >= kLeastStalledSeconds) {
    signs.push_back(fmt::format("threads waited for memory {}, for {} in all and {} at the longest",
                                counted(symptoms.stalls.count, "time"), time_span(symptoms.stalls.seconds),
                                time_span(symptoms.longest_stall_seconds)));
  }
  if (symptoms.paced_seconds >= kLeastPacedSeconds) {
    signs.push_back(
        fmt::format("the pacer held threads back for {} in all", time_span(symptoms.paced_seconds)));
  }
  if (symptoms.degenerated.count > 0) {
    signs.push_back(fmt::format("{} had to be finished in a pause, of {} in all",
                                counted(symptoms.degenerated.count, "cycle"),
                                time_span(symptoms.degenerated.seconds)));
  }
  if (const double cycles = symptoms.of(GcTrigger::kStall).count; signs.empty() && cycles >= 2) {
    signs.push_back(
        fmt::format("at least {} began only when a thread had found no memory", counted(cycles, "cycle")));
  }
  if (signs.empty() || symptoms.full_heap) return std::nullopt;
  const bool is_throttled = figures.throttling && figures.throttling->ratio >= kLeastThrottledShare;
  return Diagnosis{
      fmt::format("In {}, {}.", time_span(std::max(1.0, symptoms.window_seconds)), fmt::join(signs, "; ")),
      is_throttled
          ? "Raise the CPU limit: the collector works beside the application, and is throttled with it."
          : fmt::format("{}, so that the free memory lasts until a cycle has ended.",
                        figures.heap.max ? "Try " + heap_flag(2 * *figures.heap.max) : "Raise -Xmx")};
}

}  // namespace jvmpulse
