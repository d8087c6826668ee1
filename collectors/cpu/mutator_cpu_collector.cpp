#include "collectors/cpu/mutator_cpu_collector.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "engines/mutator_cpu.h"

namespace jvmpulse {
namespace {

// ZGC and Shenandoah log no CPU time for their pauses, which are too short to matter.
constexpr double kNegligiblePauseShare = 0.01;

struct PausedTime {
  Seconds wall{};
  Seconds cpu{};
  Seconds wall_without_cpu{};
};

PausedTime paused_time_of(const PauseStream& stream) {
  PausedTime paused;
  for (const StreamedPause& streamed : stream.pauses) {
    const GcPause& pause = streamed.pause;
    paused.wall += pause.duration;
    paused.cpu += pause.user_cpu.value_or(Seconds()) + pause.system_cpu.value_or(Seconds());
    if (!pause.user_cpu) paused.wall_without_cpu += pause.duration;
  }
  return paused;
}

// What the threads that work in pauses have used so far. It stands in where a pause's own CPU time is
// unknown.
std::optional<Seconds> cpu_of_pause_workers(const Figures& figures) {
  constexpr auto kPools = std::to_array<std::string_view>(
      {"VM Thread", "GC Thread", "ParGC Thread", "GC task thread", "Gang worker"});
  if (!figures.threads) return std::nullopt;
  std::optional<Seconds> cpu;
  for (const PoolFigures& pool : figures.threads->pools) {
    if (pool.role == Role::kApp || std::find(kPools.begin(), kPools.end(), pool.name) == kPools.end())
      continue;
    cpu = cpu.value_or(Seconds()) + Seconds(pool.total_cpu_seconds);
  }
  return cpu;
}

// Nothing can be read at a pause's edges from outside. An interval therefore runs from one tick that saw a
// pause to the next such tick, with the pauses taken out.
class MutatorCpuCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (const auto problem = problem_in(facts, figures)) {
      opened_.reset();
      return *problem;
    }
    const Reading now{facts.process->at, facts.machine->cpu.busy, facts.process->cpu,
                      cpu_of_pause_workers(figures)};
    const int cpus = facts.machine->cpu.online_cpus;
    const PauseStream& stream = *figures.pause_stream;
    if (!stream.caught_up || stream.lagging) {
      opened_.reset();
    } else if (!stream.pauses.empty()) {
      if (opened_) close_interval(now, paused_time_of(stream), cpus);
      opened_ = now;
    }

    const auto use = engine_.use();
    if (!use && lacks_cpu_times_) return Problem{Reason::kGcLogLacksCpuTimes, ""};
    if (!use) return Problem{Reason::kAwaitingPauses, ""};
    report.add(kMutatorCpuCores, use->process_ratio * cpus);
    report.add(kMutatorProcessRatio, use->process_ratio);
    report.add(kMutatorMachineRatio, use->machine_ratio);
    return State::ok();
  }

 private:
  struct Reading {
    Nanos at;
    Nanos machine;
    Nanos process;
    std::optional<Seconds> workers;
  };

  static std::optional<Problem> problem_in(const Facts& facts, const Figures& figures) {
    if (!facts.process) return facts.process.problem();
    if (!figures.pause_stream) return figures.pause_stream.problem();
    if (!facts.machine) return facts.machine.problem();
    return std::nullopt;
  }

  void close_interval(const Reading& now, PausedTime paused, int cpus) {
    if (paused.wall_without_cpu > Seconds() && now.workers && opened_->workers) {
      paused.cpu = std::clamp(*now.workers - *opened_->workers, Seconds(), cpus * paused.wall);
      paused.wall_without_cpu = {};
    }
    const Seconds elapsed = now.at - opened_->at;
    const Seconds running = elapsed - paused.wall;
    if (paused.wall_without_cpu > kNegligiblePauseShare * elapsed) {
      // A log that has CPU times lacks one only when it is read at that very line.
      lacks_cpu_times_ = !has_cpu_times_;
      if (lacks_cpu_times_) engine_.fail();
      return;
    }
    has_cpu_times_ |= paused.wall_without_cpu < paused.wall;
    if (running <= Seconds()) return;
    const Seconds process = now.process - opened_->process;
    const Seconds others = now.machine - opened_->machine - process;
    const Seconds mutator = std::max(Seconds(), process - paused.cpu);
    const auto nanos = [](Seconds time) { return std::chrono::duration_cast<Nanos>(time); };
    engine_.pause_end({});
    engine_.pause_start({.at = nanos(running),
                         .machine_busy = nanos(mutator + others * (running / elapsed)),
                         .user = nanos(mutator)},
                        cpus);
  }

  MutatorCpu engine_;
  std::optional<Reading> opened_;
  bool has_cpu_times_ = false;
  bool lacks_cpu_times_ = false;
};

}  // namespace

Plugin mutator_cpu_plugin() {
  return {.name = "mutator_cpu",
          .summary = "CPU use of the process and the machine between pauses.",
          .sources = {&Facts::machine, &Facts::process},
          .needs = {&Figures::pause_stream, &Figures::threads},
          .metrics = {&kMutatorCpuCores, &kMutatorProcessRatio, &kMutatorMachineRatio},
          .make = make_collector<MutatorCpuCollector>};
}

}  // namespace jvmpulse
