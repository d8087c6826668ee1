#include "collectors/threads/threads_collector.h"

#include "collectors/threads/thread_pools.h"
#include "sources/hotspot/stacks/thread_dump.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kBusiestThreadsShown = 10;
constexpr Horizon kPoolHorizon = kHorizons.front();

class ThreadsCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    java_.apply(facts.hotspot);
    if (!facts.threads) return facts.threads.problem();
    // What a thread uses after its last sample is lost to its pool, so short-lived ones need every beat.
    const auto comes_or_goes = [](const ThreadChange& change) {
      return change.kind != ThreadChange::Kind::kRan;
    };
    figures.is_in_doubt |= std::ranges::any_of(facts.threads->changes, comes_or_goes);
    const auto named = java_.hold_back_unnamed(*facts.threads);
    if (!named) return State::warming_up();
    const ThreadActivity& activity = *named;
    const auto span = census_.apply(activity, java_, settings);
    java_.clear_touched();
    const Nanos unattributed = activity.unattributed - std::exchange(unattributed_, activity.unattributed);
    table_.apply(census_.pools(), unattributed, activity.at, span, settings);

    ThreadFigures& threads = figures.threads.emplace();
    threads.pools.reserve(table_.pools().size());
    for (const auto& [id, pool] : table_.pools()) {
      threads.pools.push_back(report_pool(id, pool, activity.has_runqueue, settings, report));
      if (!facts.hotspot || !facts.hotspot->threads) threads.pools.back().java.reset();
    }
    if (facts.hotspot && facts.hotspot->threads) name_threads(*facts.hotspot->threads, threads);
    if (facts.stacks && *facts.stacks) name_threads_once(**facts.stacks, threads);
    report.add(kThreadSweeps, static_cast<double>(activity.sweeps));
    if (!span) return State::warming_up();

    learn_totals(*span, settings);
    report_forecasts_by_role(settings, report);
    if (activity.has_runqueue) threads.waiting_for_cpu = waiting_.mean();
    report.add(kThreadsWaitingForCpu, threads.waiting_for_cpu);
    threads.busiest = census_.busiest(kBusiestThreadsShown);
    return State::ok();
  }

 private:
  void name_threads(const JavaThreads& java, ThreadFigures& figures) const {
    const auto name = [&](const ThreadLabel& thread) {
      if (auto named = census_.find(thread.tid)) figures.named.emplace(thread.tid, std::move(*named));
    };
    for (const Deadlock& deadlock : java.deadlocks) {
      for (const Deadlock::Link& link : deadlock.links) name(link.thread);
    }
    if (java.most_contended && java.most_contended->holder) name(*java.most_contended->holder);
    if (!java.executors) return;
    for (const Executor& executor : *java.executors) name(executor.member);
  }

  void name_threads_once(const ThreadDump& dump, ThreadFigures& figures) {
    if (std::exchange(named_dump_at_, dump.at) == dump.at) return;
    for (const ThreadStack& thread : dump.threads) {
      if (auto named = census_.find(thread.tid)) figures.named.emplace(thread.tid, std::move(*named));
    }
  }

  static PoolFigures report_pool(const PoolId& id, const Pool& pool, bool has_runqueue,
                                 const Settings& settings, Report& report) {
    const std::string_view role = name_of(id.role);
    PoolFigures figures{.role = id.role,
                        .name = id.name,
                        .cores = pool.cores.mean(),
                        .total_cpu_seconds = to_seconds(pool.cpu)};
    report.add(kThreadCpuSeconds, figures.total_cpu_seconds, {role, id.name});
    report.add(kThreadCpuUsage, figures.cores, {role, id.name});
    if (id.name == kRemainderPool && pool.tick.threads == 0) return figures;
    figures.threads = pool.tick.threads;
    if (pool.java) {
      figures.java = {.states = pool.tick.states,
                      .lock_waiters = pool.tick.lock_waiters,
                      .mean_lock_waiters = pool.java->lock_waiters.mean(),
                      .blocked_seconds = pool.java->blocked_seconds,
                      .allocated_bytes = pool.java->allocated,
                      .allocation_rate = pool.java->allocation_rate.mean()};
    }
    report.add(kThreads, pool.tick.threads, {role, id.name});
    if (has_runqueue) report.add(kThreadRunqueueSeconds, to_seconds(pool.runqueue), {role, id.name});
    report_forecast(report, kThreadCpuForecast, pool.forecaster.blocks().forecast(settings.forecast),
                    {role, id.name, kPoolHorizon.label});

    const double threads = pool.threads.mean().value_or(0);
    if (pool.tick.threads == 0 || threads == 0) return figures;
    const double mean = std::min(1.0, pool.cores.mean().value_or(0) / threads);
    report.add(kThreadDutyCycle, mean, {role, id.name, "mean"});
    // The busiest thread may have ended, but it cannot have been below the mean.
    figures.busiest_duty = std::max(mean, pool.tick.busiest_duty);
    report.add(kThreadDutyCycle, figures.busiest_duty, {role, id.name, "max"});
    return figures;
  }

  void learn_totals(Nanos span, const Settings& settings) {
    std::map<Role, Nanos> cpu_by_role;
    Nanos runqueue{};
    for (const auto& [id, pool] : table_.pools()) {
      cpu_by_role[id.role] += pool.tick.cpu;
      runqueue += pool.tick.runqueue;
    }
    for (const auto& [role, cpu] : cpu_by_role) roles_.try_emplace(role, kPoolHorizon.length);
    for (auto& [role, forecaster] : roles_) {
      role_score_ += forecaster.observe(ratio_of(cpu_by_role[role], span), span, settings.forecast);
    }
    waiting_.add(ratio_of(runqueue, span), span, settings.gauge_window());
  }

  void report_forecasts_by_role(const Settings& settings, Report& report) const {
    for (const auto& [role, forecaster] : roles_) {
      report_forecast(report, kRoleCpuForecast, forecaster.blocks().forecast(settings.forecast),
                      {name_of(role), kPoolHorizon.label});
    }
    report_score(report, "role_cpu_5s", role_score_);
    report_score(report, "pool_cpu_5s", table_.score());
  }

  JavaThreadBook java_;
  ThreadCensus census_;
  PoolTable table_;
  Nanos unattributed_{};
  std::optional<Nanos> named_dump_at_;
  std::map<Role, BlockForecaster> roles_;
  ForecastScore role_score_;
  MovingWindow waiting_;
};

}  // namespace

Plugin threads_plugin() {
  return {
      .name = "threads",
      .summary = "CPU, run-queue time and duty cycle by thread role and pool, with forecasts.",
      .sources = {&Facts::threads, &Facts::hotspot, &Facts::stacks},
      .gives = {&Figures::threads},
      .metrics = {&kThreads, &kThreadCpuSeconds, &kThreadRunqueueSeconds, &kThreadCpuUsage, &kThreadDutyCycle,
                  &kThreadsWaitingForCpu, &kThreadCpuForecast, &kRoleCpuForecast, &kThreadSweeps},
      .make = make_collector<ThreadsCollector>};
}

}  // namespace jvmpulse
