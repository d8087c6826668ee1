#include "collectors/drop_in/beans.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"

namespace jvmpulse {
namespace {

// What Java's management beans call one of our pools or kinds of collection.
struct BeanName {
  GcKind gc;
  std::string_view ours;
  std::string_view bean;
};

constexpr auto kPoolBeans = std::to_array<BeanName>({
    {GcKind::kG1, "eden", "G1 Eden Space"},
    {GcKind::kG1, "survivor", "G1 Survivor Space"},
    {GcKind::kG1, "old", "G1 Old Gen"},
    {GcKind::kParallel, "eden", "PS Eden Space"},
    {GcKind::kParallel, "survivor", "PS Survivor Space"},
    {GcKind::kParallel, "old", "PS Old Gen"},
    {GcKind::kSerial, "eden", "Eden Space"},
    {GcKind::kSerial, "survivor", "Survivor Space"},
    {GcKind::kSerial, "old", "Tenured Gen"},
    {GcKind::kCms, "eden", "Par Eden Space"},
    {GcKind::kCms, "survivor", "Par Survivor Space"},
    {GcKind::kCms, "old", "CMS Old Gen"},
    {GcKind::kZgc, "young", "ZGC Young Generation"},
    {GcKind::kZgc, "old", "ZGC Old Generation"},
});

constexpr auto kCollectorBeans = std::to_array<BeanName>({
    {GcKind::kG1, "young", "G1 Young Generation"},
    {GcKind::kG1, "full", "G1 Old Generation"},
    {GcKind::kG1, "concurrent", "G1 Concurrent GC"},
    {GcKind::kParallel, "young", "PS Scavenge"},
    {GcKind::kParallel, "full", "PS MarkSweep"},
    {GcKind::kSerial, "young", "Copy"},
    {GcKind::kSerial, "full", "MarkSweepCompact"},
    {GcKind::kCms, "young", "ParNew"},
    {GcKind::kZgc, "young", "ZGC Minor Pauses"},
    {GcKind::kZgc, "concurrent", "ZGC Major Pauses"},
});

std::string_view bean_name(std::span<const BeanName> names, GcKind gc, std::string_view ours) {
  const auto found = std::find_if(names.begin(), names.end(),
                                  [&](const BeanName& name) { return name.gc == gc && name.ours == ours; });
  return found == names.end() ? "" : found->bean;
}

constexpr auto kCodeBeans = std::to_array<BeanName>({
    {{}, "all", "CodeCache"},
    {{}, "non_nmethods", "CodeHeap 'non-nmethods'"},
    {{}, "profiled", "CodeHeap 'profiled nmethods'"},
    {{}, "non_profiled", "CodeHeap 'non-profiled nmethods'"},
});

std::optional<double> room_for_eden(const JvmStats& stats) {
  std::optional<double> room = stats.heap ? stats.heap->max : std::nullopt;
  for (const HeapPool& pool : stats.pools) {
    if (room && pool.name == "survivor") *room -= pool.use.committed;
    if (room && pool.name == "old") *room -= pool.use.max.value_or(0);
  }
  return room;
}

MemoryUse without_spare_survivor(MemoryUse use, const JvmStats& stats) {
  use.committed -= stats.spare_survivor.committed;
  if (use.initial) *use.initial -= stats.spare_survivor.initial.value_or(0);
  if (use.max) use.max = std::max(use.committed, *use.max - stats.spare_survivor.max.value_or(0));
  return use;
}

// Parallel moves the borders within the young generation, and the beans give the limits as they are now.
MemoryUse as_its_bean_reports(const HeapPool& pool, const JvmStats& stats) {
  MemoryUse use = pool.name == "survivor" ? without_spare_survivor(pool.use, stats) : pool.use;
  if (stats.gc == GcKind::kG1 && pool.name != "old") use.max = kNoBeanLimit;
  if (stats.gc == GcKind::kZgc && stats.heap) use.max = stats.heap->max;
  // Only G1 has a pool that starts empty. The others publish 0 for what they sized later.
  if (!stats.gc.shares_regions() && use.initial == 0) use.initial.reset();
  if (stats.gc != GcKind::kParallel) return use;
  if (pool.name == "survivor") use.max = use.committed;
  if (pool.name == "eden") use.max = room_for_eden(stats);
  return use;
}

// With generations it has two pools, while its counters still show one heap. Only the options give the mode.
bool is_single_generation_shenandoah(const Facts& facts, const JvmStats& stats) {
  constexpr int kLastSeenWithoutGenerationsByDefault = 27;
  return stats.gc == GcKind::kShenandoah && facts.options &&
         !facts.options->generational_shenandoah.value_or(feature_release_of(stats) >
                                                          kLastSeenWithoutGenerationsByDefault);
}

void add_heap_beans(const Facts& facts, const JvmStats& stats, std::vector<PoolBean>& beans) {
  using Kind = PoolBean::Kind;
  for (const HeapPool& pool : stats.pools) {
    const std::string_view name = bean_name(kPoolBeans, stats.gc, pool.name);
    const Kind kind = pool.name == "old"        ? Kind::kOld
                      : pool.name == "survivor" ? Kind::kSurvivor
                                                : Kind::kEden;
    if (!name.empty()) beans.push_back({name, kind, as_its_bean_reports(pool, stats)});
  }
  if (!stats.heap || !stats.pools.empty()) return;
  if (stats.gc == GcKind::kZgc) beans.push_back({"ZHeap", Kind::kWholeHeap, *stats.heap});
  if (is_single_generation_shenandoah(facts, stats))
    beans.push_back({"Shenandoah", Kind::kWholeHeap, *stats.heap});
}

void add_code_beans(const HotSpotReading& vm, const JvmStats& stats, std::vector<PoolBean>& beans) {
  for (const CodeCache::Segment& segment : vm.code_cache->segments) {
    MemoryUse use{segment.used, segment.committed, segment.max, vm.flags.number("InitialCodeCacheSize")};
    if (use.initial) use.initial = std::min(*use.initial, segment.max);
    beans.push_back(
        {.name = feature_release_of(stats) == 1 ? "Code Cache" : bean_name(kCodeBeans, {}, segment.name),
         .use = use});
  }
}

std::optional<double> metaspace_bean_limit(const Facts& facts) {
  if (facts.hotspot) return facts.hotspot->flags.number("MaxMetaspaceSize").value_or(kNoBeanLimit);
  if (facts.options) return facts.options->max_metaspace.value_or(kNoBeanLimit);
  return std::nullopt;
}

}  // namespace

int feature_release_of(const JvmStats& stats) {
  const std::string_view version = stats.version;
  return parse_integer<int>(version.substr(0, version.find_first_of(".-+"))).value_or(0);
}

std::optional<double> available_processors(const Facts& facts, const Figures& figures) {
  if (facts.hotspot && facts.hotspot->processors) return facts.hotspot->processors;
  if (!facts.options) return std::nullopt;
  if (facts.options->active_processors) return facts.options->active_processors;
  // The entitlement follows the container's limits, which the JVM can be told to ignore.
  if (!figures.entitlement || !facts.options->is_switched_on("UseContainerSupport", true))
    return std::nullopt;
  return figures.entitlement->whole_cpus;
}

std::vector<PoolBean> pool_beans(const Facts& facts, const JvmStats& stats) {
  std::vector<PoolBean> beans;
  add_heap_beans(facts, stats, beans);
  if (const auto& use = stats.metaspace) {
    beans.push_back(
        {.name = "Metaspace", .use = {use->used, use->committed, metaspace_bean_limit(facts), 0}});
  }
  if (const auto& use = stats.class_space) {
    beans.push_back({.name = "Compressed Class Space", .use = {use->used, use->committed, use->max, 0}});
  }
  if (facts.hotspot && facts.hotspot->code_cache) add_code_beans(*facts.hotspot, stats, beans);
  return beans;
}

std::optional<MemoryUse> heap_bean(const Facts& facts, const JvmStats& stats) {
  if (!stats.heap) return std::nullopt;
  MemoryUse use = without_spare_survivor(*stats.heap, stats);
  use.initial = facts.hotspot ? facts.hotspot->flags.number("InitialHeapSize") : stats.heap->initial;
  return use;
}

std::optional<MemoryUse> non_heap_bean(const std::vector<PoolBean>& pools) {
  const auto has = [&](std::string_view prefix) {
    return std::any_of(pools.begin(), pools.end(),
                       [&](const PoolBean& pool) { return pool.name.starts_with(prefix); });
  };
  if (!has("Code") || !has("Metaspace")) return std::nullopt;
  MemoryUse sum{.max = 0, .initial = 0};
  for (const PoolBean& pool : pools) {
    if (pool.kind != PoolBean::Kind::kNonHeap) continue;
    sum.used += pool.use.used;
    sum.committed += pool.use.committed;
    *sum.initial += pool.use.initial.value_or(0);
    const double limit = pool.use.max.value_or(kNoBeanLimit);
    sum.max = limit == kNoBeanLimit || sum.max == kNoBeanLimit ? kNoBeanLimit : *sum.max + limit;
  }
  return sum;
}

std::string_view collector_bean(const JvmStats& stats, std::string_view kind) {
  if (stats.gc == GcKind::kZgc && stats.pools.empty()) return "ZGC Pauses";
  if (stats.gc == GcKind::kG1 && kind == "concurrent" && feature_release_of(stats) < 20) return "";
  return bean_name(kCollectorBeans, stats.gc, kind);
}

std::vector<BufferBean> buffer_beans(const Facts& facts, const JvmStats& stats) {
  if (!facts.hotspot || !facts.hotspot->buffers) return {};
  const BufferPools& pools = *facts.hotspot->buffers;
  std::vector<BufferBean> beans{{"direct", pools.direct}};
  if (pools.mapped) beans.push_back({"mapped", *pools.mapped});
  if (pools.mapped_sync && feature_release_of(stats) >= 14) {
    beans.push_back({"mapped - 'non-volatile memory'", *pools.mapped_sync});
  }
  return beans;
}

// The beans hide some threads of the JVM's own, such as the compilers. Those are always runnable.
std::optional<ThreadStateCounts> thread_state_counts(const Facts& facts, const Figures& figures) {
  if (!facts.hotspot || !facts.hotspot->threads || !figures.threads || !facts.jvm_stats ||
      !facts.jvm_stats->threads) {
    return std::nullopt;
  }
  ThreadStateCounts counts;
  for (const PoolFigures& pool : figures.threads->pools) {
    if (!pool.java) continue;
    counts.blocked += pool.java->in(JavaState::kBlocked);
    counts.waiting += pool.java->in(JavaState::kWaiting);
    counts.timed_waiting += pool.java->in(JavaState::kTimedWaiting);
    counts.unknown += pool.java->in(JavaState::kUnknown);
  }
  counts.runnable = std::max(0.0, *facts.jvm_stats->threads - counts.blocked - counts.waiting -
                                      counts.timed_waiting - counts.unknown);
  return counts;
}

std::string_view runtime_name(const JvmStats& stats) {
  if (stats.vm_name.starts_with("OpenJDK")) return "OpenJDK Runtime Environment";
  return stats.vm_name.starts_with("Java HotSpot") ? "Java(TM) SE Runtime Environment" : "unknown";
}

// JDK 8's JVM has a version of its own, as 25.472-b08 is of 1.8.0_472-b08.
std::string runtime_version(const JvmStats& stats) {
  if (feature_release_of(stats) != 1) return stats.vm_version;
  return stats.version +
         stats.vm_version.substr(std::min(stats.vm_version.find('-'), stats.vm_version.size()));
}

}  // namespace jvmpulse
