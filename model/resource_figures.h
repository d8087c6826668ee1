#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "predictors/growth_trend.h"
#include "sources/linux/resources/resource_readings.h"

namespace jvmpulse {

// Sizes are in bytes.

struct MemoryFigures {
  std::optional<ProcessMemory> process;
  // Of the process's anonymous memory. As estimates they differ if the heap was in use before we came, and
  // the first is empty if they differ widely.
  std::optional<double> outside_heap;
  std::optional<double> outside_heap_at_most;
  std::optional<double> major_faults_per_second;  // over the gauge window, while some of it is swapped
  std::optional<CgroupMemory> container;
  // The share of the gauge window in which some of the container's tasks waited for memory. cgroup v2 only.
  std::optional<double> pressure_ratio;

  // How much of the heap is in memory: what it was seen to use, and what it may have.
  struct Heap {
    // Whether memory outside the heap has surely grown, if it seems to have by that much.
    bool cannot_explain(double rise) const {
      constexpr double kHeapWithTables = 1.25;
      return rise > kHeapWithTables * unseen_at_most;
    }

    double touched = 0;
    double at_most = 0;
    double committed = 0;
    double unseen_at_most = 0;  // of pages that it may have touched without its counters showing that
    bool is_measured = false;   // else it is estimated from the JVM's counters
    bool is_outdated = false;   // it has been given growth that the next measurement may show to be another's
  };
  std::optional<Heap> resident_heap;
  std::optional<double> max_heap;
  bool heap_may_grow_unseen = false;
  bool heap_is_shared = false;  // as ZGC's, which is no part of the anonymous memory

  // What the container would hold, beyond reclaiming, with a full heap.
  std::optional<double> container_with_full_heap() const {
    if (!container || !resident_heap || !max_heap) return std::nullopt;
    return std::max(0.0, container->unreclaimable - resident_heap->at_most) + *max_heap;
  }
};

enum class Resource : std::uint8_t {
  kHeap,
  kContainerMemory,
  kMachineMemory,
  kMetaspace,
  kClassSpace,
  kDirectMemory,
  kCodeCache,
  kThreads,
  kFileDescriptors,
  kMappings,
};
inline constexpr std::size_t kResourceCount = static_cast<std::size_t>(Resource::kMappings) + 1;

// The value of the `resource` label.
constexpr std::string_view name_of(Resource resource) {
  constexpr std::array<std::string_view, kResourceCount> kNames = {
      "heap",          "container_memory", "machine_memory", "metaspace",        "class_space",
      "direct_memory", "code_cache",       "threads",        "file_descriptors", "mappings"};
  return kNames[static_cast<std::size_t>(resource)];
}

// The others are counted.
constexpr bool is_in_bytes(Resource resource) { return resource < Resource::kThreads; }

struct ResourceOutlook {
  Resource resource = Resource::kHeap;
  double used = 0;
  double limit = 0;
  std::optional<Exhaustion> exhaustion;  // empty unless it grows steadily
  double watched_seconds = 0;
  bool is_reclaimed = false;  // the JVM frees it when it needs the room, so to be full is no harm
  bool is_guess = false;      // the growth may be the heap's first use of pages, which ends by itself

  double utilization() const { return std::min(1.0, used / limit); }
};

// Whether what grows toward its limit calls for action now.
constexpr bool is_end_near(double utilization, double seconds_left) {
  return utilization > 0.7 && seconds_left < 3600;
}

struct ResourceFigures {
  const ResourceOutlook* find(Resource resource) const {
    const auto found = std::find_if(outlooks.begin(), outlooks.end(), [&](const ResourceOutlook& outlook) {
      return outlook.resource == resource;
    });
    return found == outlooks.end() ? nullptr : &*found;
  }

  std::vector<ResourceOutlook> outlooks;  // of those that can be read and have a limit
  ThreadAllowance::Limit thread_limit = ThreadAllowance::Limit::kPidsMax;
  bool container_grows_outside_heap = false;  // else its growth, if any, is the heap's
  bool machine_grows_outside_heap = false;
};

}  // namespace jvmpulse
