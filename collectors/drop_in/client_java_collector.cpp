#include "collectors/drop_in/client_java_collector.h"

#include <algorithm>
#include <span>

#include "collectors/drop_in/pool_history.h"

namespace jvmpulse {
namespace {

void report_client_process(const Facts& facts, Report& report) {
  if (facts.process) {
    report.add(kClientProcessCpu, to_seconds(facts.process->cpu));
    report.add(kClientResident, static_cast<double>(facts.process->resident_bytes));
    report.add(kClientVirtual, static_cast<double>(facts.process->virtual_bytes));
  }
  if (facts.resources && facts.resources->file_descriptors) {
    report.add(kClientOpenFiles, facts.resources->file_descriptors->used);
    report.add(kClientMaxFiles, facts.resources->file_descriptors->limit);
  }
}

void report_client_area(std::string_view area, const std::optional<MemoryUse>& use, Report& report) {
  if (!use) return;
  report.add(kClientMemoryUsed, use->used, {area});
  report.add(kClientMemoryCommitted, use->committed, {area});
  report.add(kClientMemoryMax, use->max, {area});
  report.add(kClientMemoryInit, use->initial, {area});
}

void report_client_pool(const PoolBean& pool, const PoolHistory::Past& past, Report& report) {
  report.add(kClientPoolUsed, pool.use.used, {pool.name});
  report.add(kClientPoolCommitted, pool.use.committed, {pool.name});
  report.add(kClientPoolMax, pool.use.max, {pool.name});
  report.add(kClientPoolInit, pool.use.initial, {pool.name});
  report.add(kClientPoolAllocated, past.allocated, {pool.name});
  if (!past.collected) return;
  report.add(kClientCollectedUsed, past.collected->used, {pool.name});
  report.add(kClientCollectedCommitted, past.collected->committed, {pool.name});
  report.add(kClientCollectedMax, past.collected->max, {pool.name});
  report.add(kClientCollectedInit, past.collected->initial, {pool.name});
}

void report_client_deadlocks(const LockFigures& locks, Report& report) {
  if (!locks.deadlocked_threads) return;
  std::size_t on_monitors = 0;
  for (const auto& [links] : locks.deadlocks) {
    const auto is_monitor = [](const Deadlock::Link& link) { return link.is_monitor; };
    if (std::all_of(links.begin(), links.end(), is_monitor)) on_monitors += links.size();
  }
  report.add(kClientDeadlocked, *locks.deadlocked_threads);
  report.add(kClientDeadlockedOnMonitors, static_cast<double>(on_monitors));
}

void report_client_threads(const Facts& facts, const Figures& figures, Report& report) {
  report.add(kClientThreads, facts.jvm_stats->threads);
  report.add(kClientDaemonThreads, facts.jvm_stats->daemon_threads);
  report.add(kClientPeakThreads, facts.jvm_stats->peak_threads);
  report.add(kClientThreadsStarted, facts.jvm_stats->started_threads);
  const auto states = thread_state_counts(facts, figures);
  if (!states) return;
  report.add(kClientThreadStates, states->runnable, {"RUNNABLE"});
  report.add(kClientThreadStates, states->blocked, {"BLOCKED"});
  report.add(kClientThreadStates, states->waiting, {"WAITING"});
  report.add(kClientThreadStates, states->timed_waiting, {"TIMED_WAITING"});
  report.add(kClientThreadStates, states->unknown, {"UNKNOWN"});
  // No live thread is in either state.
  report.add(kClientThreadStates, 0, {"NEW"});
  report.add(kClientThreadStates, 0, {"TERMINATED"});
}

void report_client_activity(const JvmStats& stats, Report& report) {
  for (const CollectionTotals& totals : stats.collections) {
    const std::string_view bean = collector_bean(stats, totals.kind);
    Histogram summary(std::span<const double>{});
    summary.count = static_cast<std::uint64_t>(totals.count);
    summary.sum = totals.seconds;
    if (!bean.empty()) report.add(kClientCollections, summary, {bean});
  }
  if (stats.loaded_classes && stats.unloaded_classes) {
    report.add(kClientClasses, *stats.loaded_classes - *stats.unloaded_classes);
  }
  report.add(kClientClassesLoaded, stats.loaded_classes);
  report.add(kClientClassesUnloaded, stats.unloaded_classes);
  report.add(kClientCompilationSeconds, stats.compilation_seconds);
  if (stats.started_at) report.add(kClientProcessStart, stats.started_at->count());
  if (!stats.vm_version.empty())
    report.add(kClientRuntime, 1, {runtime_name(stats), stats.vm_vendor, runtime_version(stats)});
}

class ClientJavaCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    report_client_process(facts, report);
    if (figures.locks) report_client_deadlocks(*figures.locks, report);
    if (!facts.jvm_stats) return facts.jvm_stats.problem();
    const JvmStats& stats = *facts.jvm_stats;

    const auto pools = pool_beans(facts, stats);
    history_.update(pools, stats, figures);
    report_client_area("heap", heap_bean(facts, stats), report);
    report_client_area("nonheap", non_heap_bean(pools), report);
    for (const PoolBean& pool : pools) report_client_pool(pool, history_.of(pool), report);
    for (const auto& [name, pool] : buffer_beans(facts, stats)) {
      report.add(kClientBufferUsed, pool.used, {name});
      report.add(kClientBufferCapacity, pool.capacity, {name});
      report.add(kClientBuffers, pool.count, {name});
    }
    if (facts.hotspot && facts.hotspot->buffers)
      report.add(kClientPendingFinalizers, facts.hotspot->buffers->pending_finalizers);
    report_client_threads(facts, figures, report);
    report_client_activity(stats, report);
    return State::ok();
  }

 private:
  PoolHistory history_;
};

}  // namespace

Plugin client_java_plugin() {
  return {
      .name = "client_java",
      .summary = "The JVM's figures once more, under client_java's jvm_* and process_* names.",
      .sources = {&Facts::jvm_stats, &Facts::process, &Facts::resources, &Facts::options, &Facts::hotspot},
      .needs = {&Figures::threads, &Figures::locks, &Figures::pause_stream, &Figures::pauses},
      .metrics = {&kClientMemoryUsed,
                  &kClientMemoryCommitted,
                  &kClientMemoryMax,
                  &kClientPoolUsed,
                  &kClientPoolCommitted,
                  &kClientPoolMax,
                  &kClientCollections,
                  &kClientThreads,
                  &kClientDaemonThreads,
                  &kClientPeakThreads,
                  &kClientThreadsStarted,
                  &kClientClasses,
                  &kClientClassesLoaded,
                  &kClientClassesUnloaded,
                  &kClientCompilationSeconds,
                  &kClientMemoryInit,
                  &kClientPendingFinalizers,
                  &kClientPoolInit,
                  &kClientPoolAllocated,
                  &kClientCollectedUsed,
                  &kClientCollectedCommitted,
                  &kClientCollectedMax,
                  &kClientCollectedInit,
                  &kClientBufferUsed,
                  &kClientBufferCapacity,
                  &kClientBuffers,
                  &kClientThreadStates,
                  &kClientDeadlocked,
                  &kClientDeadlockedOnMonitors,
                  &kClientRuntime,
                  &kClientProcessCpu,
                  &kClientProcessStart,
                  &kClientOpenFiles,
                  &kClientMaxFiles,
                  &kClientResident,
                  &kClientVirtual},
      .make = make_collector<ClientJavaCollector>,
      .presence = Presence::kOff};
}

}  // namespace jvmpulse
