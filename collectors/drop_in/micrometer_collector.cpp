#include "collectors/drop_in/micrometer_collector.h"

#include <algorithm>

#include "collectors/drop_in/pause_timers.h"
#include "collectors/drop_in/pool_history.h"

namespace jvmpulse {
namespace {

void report_meter_process(const Facts& facts, const Figures& figures, Report& report) {
  const auto processors = available_processors(facts, figures);
  if (facts.process) report.add(kMeterProcessCpuTime, static_cast<double>(facts.process->cpu.count()));
  report.add(kMeterProcessors, processors);
  if (figures.cpu && processors)
    report.add(kMeterProcessCpu, std::min(1.0, figures.cpu->usage_cores / *processors));
  if (figures.machine) report.add(kMeterSystemCpu, figures.machine->utilization_ratio);
  if (facts.resources && facts.resources->file_descriptors) {
    report.add(kMeterOpenFiles, facts.resources->file_descriptors->used);
    report.add(kMeterMaxFiles, facts.resources->file_descriptors->limit);
  }
}

void report_meter_threads(const Facts& facts, const Figures& figures, Report& report) {
  report.add(kMeterThreads, facts.jvm_stats->threads);
  report.add(kMeterDaemonThreads, facts.jvm_stats->daemon_threads);
  report.add(kMeterPeakThreads, facts.jvm_stats->peak_threads);
  report.add(kMeterThreadsStarted, facts.jvm_stats->started_threads);
  const auto states = thread_state_counts(facts, figures);
  if (!states || states->unknown > 0) return;
  report.add(kMeterThreadStates, states->runnable, {"runnable"});
  report.add(kMeterThreadStates, states->blocked, {"blocked"});
  report.add(kMeterThreadStates, states->waiting, {"waiting"});
  report.add(kMeterThreadStates, states->timed_waiting, {"timed-waiting"});
  // No live thread is in either state.
  report.add(kMeterThreadStates, 0, {"new"});
  report.add(kMeterThreadStates, 0, {"terminated"});
}

void report_meter_runtime(const Facts& facts, const JvmStats& stats, Report& report) {
  if (!stats.vm_version.empty())
    report.add(kMeterInfo, 1, {runtime_name(stats), stats.vm_vendor, runtime_version(stats)});
  if (stats.started_at) report.add(kMeterProcessStart, stats.started_at->count());
  if (stats.loaded_classes && stats.unloaded_classes) {
    report.add(kMeterClasses, *stats.loaded_classes - *stats.unloaded_classes);
  }
  report.add(kMeterClassesUnloaded, stats.unloaded_classes);
  if (!stats.compilation_seconds) return;
  const bool is_tiered = facts.hotspot
                             ? facts.hotspot->flags.is_on("TieredCompilation")
                             : !facts.options || facts.options->is_switched_on("TieredCompilation", true);
  report.add(kMeterCompilation, 1000 * *stats.compilation_seconds,
             {is_tiered ? "HotSpot 64-Bit Tiered Compilers" : "HotSpot 64-Bit Server Compiler"});
}

void report_meter_pool(const PoolBean& pool, const PoolHistory::Past& past, Report& report) {
  using Kind = PoolBean::Kind;
  const std::string_view area = pool.kind == Kind::kNonHeap ? "nonheap" : "heap";
  report.add(kMeterMemoryUsed, pool.use.used, {area, pool.name});
  report.add(kMeterMemoryCommitted, pool.use.committed, {area, pool.name});
  report.add(kMeterMemoryMax, pool.use.max, {area, pool.name});
  if (pool.kind == Kind::kEden || pool.kind == Kind::kWholeHeap) report.add(kMeterAllocated, past.allocated);
  if (pool.kind == Kind::kOld) report.add(kMeterPromoted, past.allocated);
  if (pool.kind != Kind::kOld && pool.kind != Kind::kWholeHeap) return;
  report.add(kMeterMaxData, pool.use.max);
  if (past.collected) report.add(kMeterLiveData, past.collected->used);
  if (past.used_after_any_collection && pool.use.max) {
    report.add(kMeterUsageAfterGc, *past.used_after_any_collection / *pool.use.max, {"heap", "long-lived"});
  }
}

class MicrometerCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    report_meter_process(facts, figures, report);
    if (!facts.jvm_stats) return facts.jvm_stats.problem();
    const JvmStats& stats = *facts.jvm_stats;

    const auto pools = pool_beans(facts, stats);
    history_.update(pools, stats, figures);
    for (const PoolBean& pool : pools) report_meter_pool(pool, history_.of(pool), report);
    for (const auto& [name, pool] : buffer_beans(facts, stats)) {
      report.add(kMeterBuffers, pool.count, {name});
      report.add(kMeterBufferUsed, pool.used, {name});
      report.add(kMeterBufferCapacity, pool.capacity, {name});
    }
    report_meter_threads(facts, figures, report);
    report_meter_runtime(facts, stats, report);
    report.add(kMeterUptime, uptime_of(facts, stats));
    if (figures.pause_stream) {
      timers_.update(*figures.pause_stream, stats, facts.now);
      for (const auto& [tags, timer] : timers_.timers()) {
        const bool is_phase = tags.is_concurrent_phase();
        report.add(is_phase ? kMeterConcurrentPhases : kMeterPauses, timer.summary,
                   {tags.action, tags.cause, tags.collector});
        report.add(is_phase ? kMeterLongestConcurrentPhase : kMeterLongestPause, timer.longest(),
                   {tags.action, tags.cause, tags.collector});
      }
      report.add(kMeterOverhead, timers_.overhead());
    }
    return State::ok();
  }

 private:
  // The wall clock may step, so it only says once how long after its process the JVM began, if that is
  // likely.
  std::optional<double> uptime_of(const Facts& facts, const JvmStats& stats) {
    constexpr Seconds kLongestLaunch = std::chrono::minutes(10);
    const auto of_process = facts.target.uptime_at(facts.now);
    if (!of_process || !stats.started_at) return std::nullopt;
    if (!launch_) {
      const Seconds launch = *of_process - (facts.wall_time - *stats.started_at);
      launch_ = launch > Seconds() && launch <= *of_process && launch <= kLongestLaunch ? launch : Seconds();
    }
    return to_seconds(*of_process) - launch_->count();
  }

  std::optional<Seconds> launch_;
  PoolHistory history_;
  PauseTimers timers_;
};

}  // namespace

Plugin micrometer_plugin() {
  return {
      .name = "micrometer",
      .summary = "The JVM's figures once more, under Micrometer's jvm_* and process_* names.",
      .sources = {&Facts::jvm_stats, &Facts::process, &Facts::resources, &Facts::options, &Facts::hotspot},
      .needs = {&Figures::machine, &Figures::cpu, &Figures::entitlement, &Figures::threads,
                &Figures::pause_stream, &Figures::pauses},
      .metrics = {&kMeterInfo,           &kMeterMemoryUsed,       &kMeterMemoryCommitted,
                  &kMeterMemoryMax,      &kMeterUsageAfterGc,     &kMeterBuffers,
                  &kMeterBufferUsed,     &kMeterBufferCapacity,   &kMeterPauses,
                  &kMeterLongestPause,   &kMeterLiveData,         &kMeterMaxData,
                  &kMeterAllocated,      &kMeterPromoted,         &kMeterOverhead,
                  &kMeterClasses,        &kMeterClassesUnloaded,  &kMeterCompilation,
                  &kMeterThreads,        &kMeterDaemonThreads,    &kMeterPeakThreads,
                  &kMeterThreadsStarted, &kMeterThreadStates,     &kMeterProcessCpu,
                  &kMeterOpenFiles,      &kMeterMaxFiles,         &kMeterProcessStart,
                  &kMeterUptime,         &kMeterProcessors,       &kMeterSystemCpu,
                  &kMeterProcessCpuTime, &kMeterConcurrentPhases, &kMeterLongestConcurrentPhase},
      .make = make_collector<MicrometerCollector>,
      .presence = Presence::kOff};
}

}  // namespace jvmpulse
