#include "collectors/limits/memory_collector.h"

#include <algorithm>
#include <utility>

#include "collectors/limits/resident_heap.h"
#include "collectors/moving_window.h"
#include "collectors/state_archive.h"
#include "sources/hotspot/native/native_memory.h"

namespace jvmpulse {
namespace {

void report_container_memory(const CgroupMemory& container, Report& report) {
  report.add(kCgroupWorkingSet, container.working_set);
  report.add(kCgroupMemoryLimit, container.limit);
  report.add(kCgroupAnonymous, container.anonymous);
  report.add(kCgroupPageCache, container.page_cache);
  report.add(kCgroupUnreclaimable, container.unreclaimable);
  report.add(kCgroupSwap, container.swap);
  if (container.oom_kills) report.add(kCgroupOomKills, static_cast<double>(*container.oom_kills));
  if (const auto& pressure = container.pressure) {
    report.add(kCgroupMemoryPressure, to_seconds(pressure->some), {"some"});
    if (pressure->full) report.add(kCgroupMemoryPressure, to_seconds(*pressure->full), {"full"});
  }
}

// How fast a counter grew over the gauge window.
class WindowedGrowth {
 public:
  std::optional<double> per_second(std::optional<double> count, Nanos at, const Settings& settings) {
    const auto before = std::exchange(count_, count);
    const Nanos span = at - std::exchange(at_, at);
    if (!count || !before) {
      rates_ = {};
    } else if (span > Nanos{}) {
      rates_.add(std::max(0.0, *count - *before) / to_seconds(span), span, settings.gauge_window());
    }
    return rates_.mean();
  }

 private:
  std::optional<double> count_;
  Nanos at_{};
  MovingWindow rates_;
};

class MemoryCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.resources) return facts.resources.problem();
    const ResourceReading& reading = *facts.resources;
    MemoryFigures memory{.process = reading.process,
                         .container = reading.cgroup ? *reading.cgroup : std::nullopt,
                         .max_heap = figures.heap.max};
    if (facts.jvm_stats)
      split_off_heap(*facts.jvm_stats, facts.options && facts.options->is_switched_on("AlwaysPreTouch"),
                     memory);
    if (figures.native.latest) measure_heap(figures.native, facts, memory);
    if (memory.process) {
      report.add(kProcessAnonymous, memory.process->anonymous);
      report.add(kProcessSwap, memory.process->swapped);
      report.add(kProcessOutsideHeap, memory.outside_heap);
      memory.major_faults_per_second =
          major_faults_.per_second(memory.process->major_faults, reading.at, settings);
    }
    if (memory.container) {
      report_container_memory(*memory.container, report);
      if (const auto& pressure = memory.container->pressure) {
        memory.pressure_ratio = pressure_.per_second(to_seconds(pressure->some), reading.at, settings);
      }
    }
    figures.memory = memory;
    return reading.cgroup ? State::ok() : reading.cgroup.problem();
  }

  void keep(StateArchive& archive) override { archive.version(1)(resident_heap_); }

 private:
  // Until the next reading, what the process gains or loses counts as the heap's, as far as that can hold it.
  static void measure_heap(const NativeFigures& native, const Facts& facts, MemoryFigures& memory) {
    if (!memory.process) return;
    const NativeMemory& reading = *native.latest;
    const double anonymous = memory.process->anonymous + memory.process->swapped;
    const double measured = reading[ResidentPart::kHeap].value_or(0);
    const auto use = facts.jvm_stats ? facts.jvm_stats->heap : std::nullopt;
    if (reading.is_heap_shared) {
      // Where ZGC maps it several times, only the cgroup and the JVM count it once.
      if (memory.resident_heap) return;
      const double shared = reading.heap_mapped_once.value_or(measured);
      memory.heap_is_shared = true;
      memory.resident_heap = {.touched = shared, .at_most = shared, .is_measured = true};
      memory.outside_heap = memory.outside_heap_at_most = anonymous;
      return;
    }
    const double most = use ? std::max(use->committed, measured + reading.swapped) : anonymous;
    const double heap = std::clamp(anonymous - reading.outside_heap, 0.0, most);
    memory.resident_heap = {.touched = heap,
                            .at_most = heap,
                            .committed = use ? use->committed : heap,
                            .is_measured = true,
                            .is_outdated = native.is_outdated};
    memory.heap_may_grow_unseen = false;
    memory.outside_heap = memory.outside_heap_at_most = anonymous - heap;
  }

  void split_off_heap(const JvmStats& stats, bool is_pretouched, MemoryFigures& memory) {
    if (!stats.heap || !memory.process) return;
    const double anonymous = memory.process->anonymous + memory.process->swapped;
    if (stats.gc == GcKind::kZgc) {
      // The cgroup's count is fresher than the JVM's, but may include files in tmpfs.
      const double shared = memory.container ? std::min(memory.container->shared, memory.max_heap.value_or(0))
                                             : stats.heap->committed;
      memory.heap_is_shared = true;
      memory.resident_heap = {.touched = shared, .at_most = shared, .is_measured = true};
      memory.outside_heap = memory.outside_heap_at_most = anonymous;
      return;
    }
    MemoryFigures::Heap heap = resident_heap_.estimate(stats, *stats.heap, anonymous);
    memory.heap_may_grow_unseen = resident_heap_.may_grow_unseen();
    if (is_pretouched && heap.committed < anonymous) {
      heap.touched = heap.at_most = heap.committed;
      heap.unseen_at_most = 0;
      memory.heap_may_grow_unseen = false;
    }
    memory.resident_heap = heap;
    // A heap in huge pages is no part of the anonymous memory.
    if (heap.at_most >= anonymous || memory.heap_may_grow_unseen) return;
    constexpr double kTolerableDoubt = 64 << 20;
    const double least = anonymous - heap.at_most;
    memory.outside_heap_at_most = anonymous - heap.touched;
    if (heap.at_most - heap.touched <= std::max(kTolerableDoubt, least / 2)) memory.outside_heap = least;
  }

  ResidentHeap resident_heap_;
  WindowedGrowth major_faults_;
  WindowedGrowth pressure_;
};

}  // namespace

Plugin memory_plugin() {
  return {.name = "memory",
          .summary = "The memory of the process and its container, and how much is not heap.",
          .sources = {&Facts::resources, &Facts::options, &Facts::jvm_stats},
          .needs = {&Figures::heap, &Figures::native},
          .gives = {&Figures::memory},
          .metrics = {&kCgroupWorkingSet, &kCgroupMemoryLimit, &kCgroupAnonymous, &kCgroupPageCache,
                      &kCgroupUnreclaimable, &kCgroupSwap, &kCgroupMemoryPressure, &kCgroupOomKills,
                      &kProcessAnonymous, &kProcessSwap, &kProcessOutsideHeap},
          .make = make_collector<MemoryCollector>};
}

}  // namespace jvmpulse
