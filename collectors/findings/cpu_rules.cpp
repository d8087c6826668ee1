#include <fmt/format.h>

#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/cpu/throttling.h"
#include "collectors/findings/readings.h"
#include "collectors/findings/rules.h"
#include "collectors/threads/threads_collector.h"

namespace jvmpulse {
namespace {

constexpr double kLeastThrottledShare = 0.05;

std::optional<Diagnosis> diagnose_steal(const Symptoms& symptoms, double usage) {
  constexpr double kLeastStealShare = 0.1;
  constexpr double kLeastCoresAtStake = 0.1;
  if (!symptoms.steal_share || *symptoms.steal_share < kLeastStealShare || usage < kLeastCoresAtStake) {
    return std::nullopt;
  }
  return Diagnosis{
      fmt::format("The hypervisor gave {:.0f}% of this machine's CPU time to other guests, while "
                  "the process used {:.2f} cores.",
                  100 * *symptoms.steal_share, usage),
      "Move it to an instance type with dedicated CPUs."};
}

std::optional<Diagnosis> diagnose_neighbours(const Symptoms& symptoms, double usage) {
  constexpr double kLeastWaitingThreads = 0.25;
  constexpr double kLeastWaitPerRun = 0.5;
  constexpr double kMostOwnShare = 0.8;
  const Report& report = symptoms.report;
  const auto waiting = report.value(kThreadsWaitingForCpu);
  const auto cpus = usable_cpus(report);
  if (!waiting || !cpus || !symptoms.machine_cores) return std::nullopt;
  if (*waiting < kLeastWaitingThreads || *waiting < kLeastWaitPerRun * usage) return std::nullopt;

  // Threads also wait for their own quota, and for each other.
  if (report.value(kCgroupThrottledShare) >= kLeastThrottledShare) return std::nullopt;
  const double others = *symptoms.machine_cores - usage;
  if (usage > kMostOwnShare * *cpus || others < (*cpus - usage) / 2) return std::nullopt;
  return Diagnosis{fmt::format("On average {:.2f} threads were ready to run but had no CPU. The process got "
                               "{:.2f} cores, while other processes used {:.2f}.",
                               *waiting, usage, others),
                   "Raise its CPU request (cpu.weight), so that it comes before its neighbours."};
}

}  // namespace

std::optional<Diagnosis> diagnose_throttling(const Symptoms& symptoms) {
  constexpr double kBurstyBelow = 0.7;
  const auto share = symptoms.report.value(kCgroupThrottledShare);
  const auto quota = symptoms.report.value(kCpuLimit, {"quota"});
  const auto usage = symptoms.report.value(kProcessCpuUsage);
  if (!share || !quota || !usage || *share < kLeastThrottledShare) return std::nullopt;

  const std::string evidence =
      fmt::format("{:.0f}% of the quota's periods were throttled, at a mean use of {:.2f} of {:.2f} cores.",
                  100 * *share, *usage, *quota);
  const std::string doubled = fmt::format("{:.3g} core{}", 2 * *quota, *quota == 0.5 ? "" : "s");
  if (*usage >= kBurstyBelow * *quota) {
    return Diagnosis{evidence, fmt::format("Raise the CPU limit: try {}. The true demand is hidden "
                                           "until the throttling stops.",
                                           doubled)};
  }
  return Diagnosis{
      evidence + " The mean is low: bursts use up the quota, or other processes of its cgroup do.",
      fmt::format("Raise the CPU limit to fit the bursts: try {}. The request can stay as it is.", doubled)};
}

std::optional<Diagnosis> diagnose_contention(const Symptoms& symptoms) {
  const auto usage = symptoms.report.value(kProcessCpuUsage);
  if (!usage) return std::nullopt;
  if (auto steal = diagnose_steal(symptoms, *usage)) return steal;
  return diagnose_neighbours(symptoms, *usage);
}

std::optional<Diagnosis> diagnose_pinned_thread(const Symptoms& symptoms) {
  constexpr double kLeastPinnedDuty = 0.9;
  constexpr double kLeastFreeCores = 0.5;
  const auto usage = symptoms.report.value(kProcessCpuUsage);
  const auto entitlement = symptoms.report.value(kEntitlement);
  if (!usage || !entitlement || *entitlement - *usage < kLeastFreeCores) return std::nullopt;

  const Sample* busiest = nullptr;
  for (const Sample* duty : symptoms.report.samples_of(kThreadDutyCycle)) {
    if (duty->labels[0] == "app" && (busiest == nullptr || duty->value > busiest->value)) busiest = duty;
  }
  if (busiest == nullptr || busiest->value < kLeastPinnedDuty) return std::nullopt;
  const std::string& pool = busiest->labels[1];
  return Diagnosis{fmt::format("A thread of the pool \"{}\" ran {:.0f}% of the time, while the process used "
                               "{:.2f} of its {:.2f} cores.",
                               pool, 100 * busiest->value, *usage, *entitlement),
                   fmt::format("More cores will not help. Take a thread dump (jcmd PID Thread.print) to see "
                               "whether \"{}\" is looping or has work that could be split.",
                               pool)};
}

std::optional<Diagnosis> diagnose_jit_warmup(const Symptoms& symptoms) {
  constexpr double kLeastJitShare = 1.0 / 3;
  constexpr double kLeastJitCores = 0.2;
  const auto jit = sum_of(symptoms.report, kThreadCpuUsage, "jit");
  const auto all = sum_of(symptoms.report, kThreadCpuUsage);
  const double scale = std::min(1.0, symptoms.report.value(kEntitlement).value_or(1));
  if (!jit || !all || *jit < kLeastJitCores * scale || *jit < kLeastJitShare * *all) return std::nullopt;
  return Diagnosis{fmt::format("The JIT compilers used {:.2f} cores, {:.0f}% of the process's CPU time.",
                               *jit, 100 * *jit / *all),
                   "Send a new instance its traffic gradually, until this has passed."};
}

}  // namespace jvmpulse
