#include "collectors/info/jvm_stats_collector.h"

namespace jvmpulse {
namespace {

class JvmStatsCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& /*figures*/,
                Report& report) override {
    if (!facts.jvm_stats) return facts.jvm_stats.problem();
    report_memory(*facts.jvm_stats, report);
    report_activity(*facts.jvm_stats, report);
    return State::ok();
  }

 private:
  static void report_memory(const JvmStats& stats, Report& report) {
    if (stats.heap) {
      report.add(kHeapUsed, stats.heap->used);
      report.add(kHeapCommitted, stats.heap->committed);
      report.add(kHeapMax, stats.heap->max);
    }
    for (const HeapPool& pool : stats.pools) {
      report.add(kHeapPoolUsed, pool.use.used, {pool.name});
      report.add(kHeapPoolCommitted, pool.use.committed, {pool.name});
      report.add(kHeapPoolMax, pool.use.max, {pool.name});
    }
    if (stats.metaspace) {
      report.add(kMetaspaceUsed, stats.metaspace->used);
      report.add(kMetaspaceCommitted, stats.metaspace->committed);
    }
    if (stats.class_space) {
      report.add(kClassSpaceUsed, stats.class_space->used);
      report.add(kClassSpaceCommitted, stats.class_space->committed);
      report.add(kClassSpaceMax, stats.class_space->max);
    }
  }

  static void report_activity(const JvmStats& stats, Report& report) {
    for (const CollectionTotals& totals : stats.collections) {
      report.add(kGcCollections, totals.count, {totals.kind});
      report.add(kGcCollectionSeconds, totals.seconds, {totals.kind});
    }
    report.add(kSafepoints, stats.safepoints);
    report.add(kSafepointSeconds, stats.safepoint_seconds);
    report.add(kSafepointSyncSeconds, stats.safepoint_sync_seconds);
    report.add(kJavaThreads, stats.threads);
    report.add(kJavaDaemonThreads, stats.daemon_threads);
    report.add(kJavaPeakThreads, stats.peak_threads);
    report.add(kJavaThreadsStarted, stats.started_threads);
    report.add(kClassesLoaded, stats.loaded_classes);
    report.add(kClassesUnloaded, stats.unloaded_classes);
    report.add(kJitCompilations, stats.compilations);
    report.add(kJitCompilationSeconds, stats.compilation_seconds);
  }
};

}  // namespace

Plugin jvm_stats_plugin() {
  return {.name = "hsperfdata",
          .summary = "Heap, collections, safepoints, Java threads, classes and JIT time of a HotSpot JVM.",
          .sources = {&Facts::jvm_stats},
          .metrics = {&kHeapUsed,
                      &kHeapCommitted,
                      &kHeapMax,
                      &kHeapPoolUsed,
                      &kHeapPoolCommitted,
                      &kHeapPoolMax,
                      &kMetaspaceUsed,
                      &kMetaspaceCommitted,
                      &kClassSpaceUsed,
                      &kClassSpaceCommitted,
                      &kClassSpaceMax,
                      &kGcCollections,
                      &kGcCollectionSeconds,
                      &kSafepoints,
                      &kSafepointSeconds,
                      &kSafepointSyncSeconds,
                      &kJavaThreads,
                      &kJavaDaemonThreads,
                      &kJavaPeakThreads,
                      &kJavaThreadsStarted,
                      &kClassesLoaded,
                      &kClassesUnloaded,
                      &kJitCompilations,
                      &kJitCompilationSeconds},
          .make = make_collector<JvmStatsCollector>};
}

}  // namespace jvmpulse
