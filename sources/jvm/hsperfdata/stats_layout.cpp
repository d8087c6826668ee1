#include "sources/jvm/hsperfdata/stats_layout.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

namespace jvmpulse {
namespace {

struct NamedScalar {
  std::string_view name;
  std::optional<double> JvmStats::*field;
  bool in_ticks = false;
};

// Counters that share a field add up.
constexpr auto kNamedScalars = std::to_array<NamedScalar>({
    {"sun.rt.safepoints", &JvmStats::safepoints},
    {"sun.rt.safepointTime", &JvmStats::safepoint_seconds, true},
    {"sun.rt.safepointSyncTime", &JvmStats::safepoint_sync_seconds, true},
    {"sun.rt.applicationTime", &JvmStats::application_seconds, true},
    {"java.threads.live", &JvmStats::threads},
    {"java.threads.daemon", &JvmStats::daemon_threads},
    {"java.threads.livePeak", &JvmStats::peak_threads},
    {"java.threads.started", &JvmStats::started_threads},
    {"java.cls.loadedClasses", &JvmStats::loaded_classes},
    {"java.cls.sharedLoadedClasses", &JvmStats::loaded_classes},
    {"java.cls.unloadedClasses", &JvmStats::unloaded_classes},
    {"java.cls.sharedUnloadedClasses", &JvmStats::unloaded_classes},
    {"sun.ci.totalCompiles", &JvmStats::compilations},
    {"java.ci.totalTime", &JvmStats::compilation_seconds, true},
});

GcKind gc_in(const PerfIndex& index) {
  const std::string_view policy = index.text("sun.gc.policy.name");
  if (policy == "GarbageFirst") return GcKind::kG1;
  if (policy.ends_with(":CMS")) return GcKind::kCms;
  if (policy.starts_with("ParScav:")) return GcKind::kParallel;
  if (policy.ends_with(":MSC")) return GcKind::kSerial;
  if (!policy.empty()) return GcKind::kUnknown;
  if (index.text("sun.gc.collector.1.name").starts_with("Shenandoah")) return GcKind::kShenandoah;
  const std::string_view only_generation = index.text("sun.gc.generation.1.name");
  if (only_generation == "Heap") return GcKind::kEpsilon;
  return only_generation == "old" ? GcKind::kZgc : GcKind::kUnknown;
}

// Their names change from release to release, while their numbers do not. Shenandoah's counters include its
// concurrent work, so they say nothing about pauses.
std::vector<std::string_view> collection_kinds_of(GcKind gc) {
  if (gc == GcKind::kShenandoah) return {};
  return {"young", gc == GcKind::kCms ? "old" : "full", "concurrent"};
}

std::optional<double> number_at(const PerfSlot& slot, std::string_view bytes) {
  const auto value = slot.read(bytes);
  return value && *value >= 0 ? std::optional(static_cast<double>(*value)) : std::nullopt;
}

// G1 pads each capacity by a word, lest a tool divide by zero.
std::optional<double> capacity_at(const PerfSlot& slot, std::string_view bytes) {
  const auto value = number_at(slot, bytes);
  return value ? std::optional(std::floor(*value / 1024) * 1024) : std::nullopt;
}

std::optional<double> sum_of_known(std::optional<double> one, std::optional<double> other) {
  return one && other ? std::optional(*one + *other) : std::nullopt;
}

MemoryUse combined(const MemoryUse& one, const MemoryUse& other) {
  return {one.used + other.used, one.committed + other.committed, sum_of_known(one.max, other.max),
          sum_of_known(one.initial, other.initial)};
}

// No running JVM has an empty heap: it has not published its use yet.
void forget_heap_use(JvmStats& stats) {
  stats.heap->used = NAN;
  for (HeapPool& pool : stats.pools) pool.use.used = NAN;
}

}  // namespace

StatsLayout::StatsLayout(const PerfIndex& index)
    : frequency_(index.slot("sun.os.hrt.frequency")),
      eden_(area_named(index, "generation.0.space.0")),
      survivors_{area_named(index, "generation.0.space.1"), area_named(index, "generation.0.space.2")},
      old_(area_named(index, "generation.1.space.0")),
      young_max_(index.slot("sun.gc.generation.0.maxCapacity")),
      metaspace_(area_named(index, "metaspace")),
      class_space_(area_named(index, "compressedclassspace")) {
  // What the metaspace calls its maximum is the address space reserved so far.
  metaspace_.max = {};
  // Without a suffix such as "-ea", as a GC log gives it, so that the label does not depend on the source.
  std::string_view version = index.text("java.property.java.version").substr(0, 64);
  constants_.version = printable(next_field(version, '-'));
  const auto property = [&](const std::string& name) {
    return printable(index.text("java.property.java.vm." + name).substr(0, 64));
  };
  constants_.vm_name = property("name");
  constants_.vm_vendor = property("vendor");
  constants_.vm_version = property("version");
  constants_.gc = gc_in(index);
  // The ticks are the mark of the task that refreshes these between collections, which JDK 25 lacks.
  const bool is_refreshed = index.numbers.contains("sun.os.hrt.ticks");
  constants_.heap_use_lags =
      constants_.gc == GcKind::kZgc || (!is_refreshed && (constants_.gc.collects_old_in_one_pause()));
  for (const std::string_view kind : collection_kinds_of(constants_.gc)) {
    const std::string prefix = fmt::format("sun.gc.collector.{}.", collectors_.size());
    collectors_.push_back({kind, index.slot(prefix + "invocations"), index.slot(prefix + "time")});
  }
  for (const NamedScalar& named : kNamedScalars)
    scalars_.push_back({named.field, index.slot(named.name), named.in_ticks});
}

StatsLayout::Area StatsLayout::area_named(const PerfIndex& index, std::string_view name) {
  const std::string prefix = fmt::format("sun.gc.{}.", name);
  return {index.slot(prefix + "used"), index.slot(prefix + "capacity"), index.slot(prefix + "maxCapacity"),
          index.slot(prefix + "initCapacity")};
}

std::optional<MemoryUse> StatsLayout::read_area(const Area& area, std::string_view bytes) {
  const auto used = number_at(area.used, bytes);
  const auto committed = capacity_at(area.capacity, bytes);
  if (!used || !committed) return std::nullopt;
  return MemoryUse{*used, *committed, capacity_at(area.max, bytes), capacity_at(area.initial, bytes)};
}

JvmStats StatsLayout::read(std::string_view bytes) const {
  JvmStats stats = constants_;
  read_heap(bytes, stats);
  if (stats.heap && stats.heap->used == 0) forget_heap_use(stats);
  // Both read 0 until the first collection refreshes them, and the class space for good where it is off.
  const auto unless_blank = [](std::optional<MemoryUse> use) {
    return use && use->used > 0 ? use : std::nullopt;
  };
  stats.metaspace = unless_blank(read_area(metaspace_, bytes));
  stats.class_space = unless_blank(read_area(class_space_, bytes));

  const double frequency = number_at(frequency_, bytes).value_or(0);
  const auto seconds_at = [&](const PerfSlot& slot) {
    const auto ticks = number_at(slot, bytes);
    return ticks && frequency > 0 ? std::optional(*ticks / frequency) : std::nullopt;
  };
  for (const Collector& collector : collectors_) {
    const auto count = number_at(collector.count, bytes);
    const auto seconds = seconds_at(collector.ticks);
    if (count && seconds) stats.collections.push_back({collector.kind, *count, *seconds});
  }
  for (const Scalar& scalar : scalars_) {
    const auto value = scalar.in_ticks ? seconds_at(scalar.slot) : number_at(scalar.slot, bytes);
    if (value) stats.*scalar.field = (stats.*scalar.field).value_or(0) + *value;
  }
  return stats;
}

void StatsLayout::read_heap(std::string_view bytes, JvmStats& stats) const {
  const auto old = read_area(old_, bytes);
  const auto eden = read_area(eden_, bytes);
  stats.heap = old;
  if (!old || !eden) return;

  const auto first = read_area(survivors_[0], bytes);
  const auto second = read_area(survivors_[1], bytes);
  const bool has_survivors = first && second;
  stats.pools.push_back({has_survivors ? "eden" : "young", *eden});
  if (has_survivors) stats.pools.push_back({"survivor", combined(*first, *second)});

  // Under G1 and ZGC any region may serve any pool, and each pool claims the whole heap as its maximum.
  const bool regions_are_shared = stats.gc.shares_regions();
  for (HeapPool& pool : stats.pools) {
    stats.heap = combined(*stats.heap, pool.use);
    if (regions_are_shared) pool.use.max.reset();
  }
  stats.pools.push_back({"old", *old});
  stats.heap->max = regions_are_shared ? old->max : sum_of_known(old->max, capacity_at(young_max_, bytes));
  if (has_survivors && !regions_are_shared)
    stats.spare_survivor = first->used < second->used ? *first : *second;
}

}  // namespace jvmpulse
