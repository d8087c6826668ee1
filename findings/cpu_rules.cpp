#include <fmt/format.h>

#include <algorithm>

#include "findings/rules.h"

namespace jvmpulse {
namespace {

bool is_throttled(const Figures& figures) {
  return figures.throttling && figures.throttling->ratio >= kLeastThrottledShare;
}

std::optional<Diagnosis> diagnose_steal(const Figures& figures, double usage) {
  constexpr double kLeastStealShare = 0.1;
  constexpr double kLeastCoresAtStake = 0.1;
  const auto steal = figures.machine->steal_ratio;
  if (!steal || *steal < kLeastStealShare || usage < kLeastCoresAtStake) return std::nullopt;
  return Diagnosis{
      fmt::format("The hypervisor gave {:.0f}% of this machine's CPU time to other guests, while "
                  "the process used {:.2f} cores.",
                  100 * *steal, usage),
      "Move it to an instance type with dedicated CPUs."};
}

std::optional<Diagnosis> diagnose_neighbours(const Figures& figures, double usage) {
  constexpr double kLeastWaitingThreads = 0.25;
  constexpr double kLeastWaitPerRun = 0.5;
  constexpr double kMostOwnShare = 0.8;
  const auto waiting = figures.threads ? figures.threads->waiting_for_cpu : std::nullopt;
  const auto cpus = figures.cpu_limits.usable_cpus;
  if (!waiting || !cpus || !figures.machine->usage_cores) return std::nullopt;
  if (*waiting < kLeastWaitingThreads || *waiting < kLeastWaitPerRun * usage) return std::nullopt;

  // Threads also wait for their own quota, and for each other.
  if (is_throttled(figures)) return std::nullopt;
  const double others = *figures.machine->usage_cores - usage;
  if (usage > kMostOwnShare * *cpus || others < (*cpus - usage) / 2) return std::nullopt;
  return Diagnosis{fmt::format("On average {:.2f} threads were ready to run but had no CPU. The process got "
                               "{:.2f} cores, while other processes used {:.2f}.",
                               *waiting, usage, others),
                   "Raise its CPU request (cpu.weight), so that it comes before its neighbours."};
}

// Only a CPU that has work can be stolen from, so steal falls on the busy ones.
double stolen_per_second_run(const Figures& figures) {
  if (!figures.machine || !figures.machine->usage_cores || *figures.machine->usage_cores <= 0) return 0;
  return figures.machine->steal_ratio.value_or(0) * figures.machine->cpus / *figures.machine->usage_cores;
}

}  // namespace

std::optional<Diagnosis> diagnose_throttling(const Figures& figures) {
  constexpr double kBurstyBelow = 0.7;
  if (!is_throttled(figures) || !figures.cpu_limits.quota || !figures.cpu) return std::nullopt;
  const double quota = *figures.cpu_limits.quota;
  const double usage = figures.cpu->usage_cores;
  const std::string evidence =
      fmt::format("{:.0f}% of the quota's periods were throttled, at a mean use of {:.2f} of {:.2f} cores.",
                  100 * *figures.throttling->ratio, usage, quota);
  const std::string doubled = fmt::format("{:.3g} core{}", 2 * quota, quota == 0.5 ? "" : "s");
  if (usage >= kBurstyBelow * quota) {
    return Diagnosis{evidence, fmt::format("Raise the CPU limit: try {}. The true demand is hidden "
                                           "until the throttling stops.",
                                           doubled)};
  }
  return Diagnosis{
      evidence + " The mean is low: bursts use up the quota, or other processes of its cgroup do.",
      fmt::format("Raise the CPU limit to fit the bursts: try {}. The request can stay as it is.", doubled)};
}

std::optional<Diagnosis> diagnose_contention(const Figures& figures) {
  if (!figures.cpu || !figures.machine) return std::nullopt;
  if (auto steal = diagnose_steal(figures, figures.cpu->usage_cores)) return steal;
  return diagnose_neighbours(figures, figures.cpu->usage_cores);
}

std::optional<Diagnosis> diagnose_pinned_thread(const Figures& figures) {
  constexpr double kLeastPinnedShare = 0.9;
  constexpr double kLeastPinnedDuty = 0.6;  // below this, the lack of a CPU is the greater trouble
  constexpr double kLeastFreeCores = 0.5;
  if (!figures.cpu || !figures.entitlement || !figures.threads) return std::nullopt;
  if (figures.entitlement->cores - figures.cpu->usage_cores < kLeastFreeCores) return std::nullopt;
  for (const BusyThread& thread : figures.threads->busiest) {
    if (thread.role != name_of(Role::kApp) || thread.duty < kLeastPinnedDuty) continue;
    const double denied =
        std::min(1 - thread.duty, thread.waiting + thread.duty * stolen_per_second_run(figures));
    if (thread.duty + denied < kLeastPinnedShare) continue;
    return Diagnosis{
        fmt::format("A thread of the pool \"{}\" ran {:.0f}% of the time{}, while the process used "
                    "{:.2f} of its {:.2f} cores.",
                    thread.pool, 100 * thread.duty,
                    denied >= 0.01 ? fmt::format(" and waited for a CPU another {:.0f}%", 100 * denied) : "",
                    figures.cpu->usage_cores, figures.entitlement->cores),
        fmt::format("More cores will not help. Take a thread dump (jcmd PID Thread.print) to see "
                    "whether \"{}\" is looping or has work that could be split.",
                    thread.pool)};
  }
  return std::nullopt;
}

std::optional<Diagnosis> diagnose_jit_warmup(const Figures& figures) {
  constexpr double kLeastJitShare = 1.0 / 3;
  constexpr double kLeastJitCores = 0.2;
  if (!figures.threads) return std::nullopt;
  const auto jit = figures.threads->cores(Role::kJit);
  const auto all = figures.threads->cores();
  const double scale = figures.entitlement ? std::min(1.0, figures.entitlement->cores) : 1;
  if (!jit || !all || *jit < kLeastJitCores * scale || *jit < kLeastJitShare * *all) return std::nullopt;
  return Diagnosis{fmt::format("The JIT compilers used {:.2f} cores, {:.0f}% of the process's CPU time.",
                               *jit, 100 * *jit / *all),
                   "Send a new instance its traffic gradually, until this has passed."};
}

}  // namespace jvmpulse
