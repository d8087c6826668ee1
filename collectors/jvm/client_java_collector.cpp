#include "collectors/jvm/client_java_collector.h"

#include <algorithm>
#include <array>
#include <span>

#include "collectors/sources/io/text.h"

namespace jvmpulse {
namespace {

// What Java's management beans call one of our pools or kinds of collection.
struct BeanName {
  std::string_view gc;
  std::string_view ours;
  std::string_view bean;
};

constexpr auto kPoolBeans = std::to_array<BeanName>({
    {"g1", "eden", "G1 Eden Space"},
    {"g1", "survivor", "G1 Survivor Space"},
    {"g1", "old", "G1 Old Gen"},
    {"parallel", "eden", "PS Eden Space"},
    {"parallel", "survivor", "PS Survivor Space"},
    {"parallel", "old", "PS Old Gen"},
    {"serial", "eden", "Eden Space"},
    {"serial", "survivor", "Survivor Space"},
    {"serial", "old", "Tenured Gen"},
    {"cms", "eden", "Par Eden Space"},
    {"cms", "survivor", "Par Survivor Space"},
    {"cms", "old", "CMS Old Gen"},
    {"zgc", "young", "ZGC Young Generation"},
    {"zgc", "old", "ZGC Old Generation"},
});

constexpr auto kCollectorBeans = std::to_array<BeanName>({
    {"g1", "young", "G1 Young Generation"},
    {"g1", "full", "G1 Old Generation"},
    {"g1", "concurrent", "G1 Concurrent GC"},
    {"parallel", "young", "PS Scavenge"},
    {"parallel", "full", "PS MarkSweep"},
    {"serial", "young", "Copy"},
    {"serial", "full", "MarkSweepCompact"},
    {"cms", "young", "ParNew"},
    {"zgc", "young", "ZGC Minor Pauses"},
    {"zgc", "concurrent", "ZGC Major Pauses"},
});

std::string_view bean_name(std::span<const BeanName> names, std::string_view gc, std::string_view ours) {
  const auto found = std::find_if(names.begin(), names.end(),
                                  [&](const BeanName& name) { return name.gc == gc && name.ours == ours; });
  return found == names.end() ? "" : found->bean;
}

std::string_view collector_bean(const JvmStats& stats, std::string_view kind) {
  if (stats.gc == "zgc" && stats.pools.empty()) return "ZGC Pauses";
  std::string_view version = stats.version;
  const bool before_jdk_20 = parse_integer<int>(next_field(version, '.')) < 20;
  if (stats.gc == "g1" && kind == "concurrent" && before_jdk_20) return "";
  return bean_name(kCollectorBeans, stats.gc, kind);
}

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
  if (use.max) use.max = std::max(use.committed, *use.max - stats.spare_survivor.max.value_or(0));
  return use;
}

// Parallel moves the borders within the young generation, and the beans give the limits as they are now.
MemoryUse as_its_bean_reports(const HeapPool& pool, const JvmStats& stats) {
  MemoryUse use = pool.name == "survivor" ? without_spare_survivor(pool.use, stats) : pool.use;
  if (stats.gc != "parallel") return use;
  if (pool.name == "survivor") use.max = use.committed;
  if (pool.name == "eden") use.max = room_for_eden(stats);
  return use;
}

class ClientJavaCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& /*figures*/,
                Report& report) override {
    if (!facts.jvm_stats) return facts.jvm_stats.problem();
    const JvmStats& stats = *facts.jvm_stats;
    report_memory(stats, report);
    for (const CollectionTotals& totals : stats.collections) {
      const std::string_view bean = collector_bean(stats, totals.kind);
      Histogram summary(std::span<const double>{});
      summary.count = static_cast<std::uint64_t>(totals.count);
      summary.sum = totals.seconds;
      if (!bean.empty()) report.add(kClientCollections, summary, {bean});
    }
    report.add(kClientThreads, stats.threads);
    report.add(kClientDaemonThreads, stats.daemon_threads);
    report.add(kClientPeakThreads, stats.peak_threads);
    report.add(kClientThreadsStarted, stats.started_threads);
    if (stats.loaded_classes && stats.unloaded_classes) {
      report.add(kClientClasses, *stats.loaded_classes - *stats.unloaded_classes);
    }
    report.add(kClientClassesLoaded, stats.loaded_classes);
    report.add(kClientClassesUnloaded, stats.unloaded_classes);
    report.add(kClientCompilationSeconds, stats.compilation_seconds);
    return State::ok();
  }

 private:
  static void report_memory(const JvmStats& stats, Report& report) {
    if (stats.heap) {
      const MemoryUse heap = without_spare_survivor(*stats.heap, stats);
      report.add(kClientMemoryUsed, heap.used, {"heap"});
      report.add(kClientMemoryCommitted, heap.committed, {"heap"});
      report.add(kClientMemoryMax, heap.max, {"heap"});
    }
    for (const HeapPool& pool : stats.pools) {
      report_pool(bean_name(kPoolBeans, stats.gc, pool.name), as_its_bean_reports(pool, stats), report);
    }
    if (stats.gc == "zgc" && stats.pools.empty()) report_pool("ZHeap", stats.heap, report);
    if (stats.gc == "shenandoah") report_pool("Shenandoah", stats.heap, report);
    report_pool("Metaspace", stats.metaspace, report);
    report_pool("Compressed Class Space", stats.class_space, report);
  }

  static void report_pool(std::string_view bean, const std::optional<MemoryUse>& use, Report& report) {
    if (bean.empty() || !use) return;
    report.add(kClientPoolUsed, use->used, {bean});
    report.add(kClientPoolCommitted, use->committed, {bean});
    report.add(kClientPoolMax, use->max, {bean});
  }
};

}  // namespace

Plugin client_java_plugin() {
  return {.name = "client_java",
          .summary = "The hsperfdata figures once more, under client_java's jvm_* names.",
          .sources = {&Facts::jvm_stats},
          .metrics = {&kClientMemoryUsed, &kClientMemoryCommitted, &kClientMemoryMax, &kClientPoolUsed,
                      &kClientPoolCommitted, &kClientPoolMax, &kClientCollections, &kClientThreads,
                      &kClientDaemonThreads, &kClientPeakThreads, &kClientThreadsStarted, &kClientClasses,
                      &kClientClassesLoaded, &kClientClassesUnloaded, &kClientCompilationSeconds},
          .make = make_collector<ClientJavaCollector>,
          .presence = Presence::kOff};
}

}  // namespace jvmpulse
