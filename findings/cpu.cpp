// A process, or one of its threads, that gets less CPU than it wants.

#include <fmt/format.h>

#include <algorithm>

#include "findings/families.h"
#include "findings/places.h"

namespace jvmpulse {
namespace {

constexpr Check kCpuCheck{"cpu", "CPU use and limits"};
constexpr Check kThreadsCheck{"threads", "busy threads"};
constexpr Check kRunawaysCheck{"runaways", "runaway threads"};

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

Diagnosis diagnose_throttling(const Figures& figures) {
  constexpr double kBurstyBelow = 0.7;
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

// Names the method that took most of the CPU time of this thread, or with tid 0 of all.
Diagnosis with_hot_place(Diagnosis diagnosis, int tid, const Figures& figures) {
  if (const HotPlace* hot = hot_place_of(tid, figures)) {
    diagnosis.evidence += fmt::format(" {:.0f}% of its CPU time goes to {}.", 100 * hot->share, hot->place);
    diagnosis.subject = hot->place;
  }
  return diagnosis;
}

Answer judge_cpu_throttled(const Facts& facts, const Figures& figures) {
  if (!figures.entitlement) return figures.entitlement.problem();
  if (!figures.cpu) return unknown_from(facts.process);
  if (!is_throttled(figures) || !figures.cpu_limits.quota) return Answer::clear();
  Diagnosis diagnosis = with_hot_place(diagnose_throttling(figures), 0, figures);
  if (const Runaway* runaway = runaway_of(figures);
      runaway && 2 * runaway->cores >= figures.cpu->usage_cores) {
    diagnosis.remedy = fmt::format("See first whether {} is an endless loop, which would use up any limit.",
                                   runaway->at.place);
  }
  return diagnosis;
}

Answer judge_thread_runaway(const Facts& facts, const Figures& figures) {
  if (!figures.hot_code) return unknown_from(facts.hotspot, facts.threads);
  if (!figures.hot_code->runaway) return figures.hot_code->runaway.problem();
  const Runaway* runaway = runaway_of(figures);
  if (runaway == nullptr) return Answer::clear();
  return Diagnosis{describe(*runaway), remedy_for(*runaway), runaway->at.place};
}

std::optional<Diagnosis> diagnose_contention(const Figures& figures) {
  if (auto steal = diagnose_steal(figures, figures.cpu->usage_cores)) return steal;
  return diagnose_neighbours(figures, figures.cpu->usage_cores);
}

Answer judge_cpu_contended(const Facts& facts, const Figures& figures) {
  if (!figures.cpu || !figures.machine) return unknown_from(facts.process, facts.machine);
  return diagnose_contention(figures);
}

Answer judge_thread_pinned(const Facts& facts, const Figures& figures) {
  constexpr double kLeastPinnedShare = 0.9;
  constexpr double kLeastPinnedDuty = 0.6;  // below this, the lack of a CPU is the greater trouble
  constexpr double kLeastFreeCores = 0.5;
  if (!figures.threads) return unknown_from(facts.threads);
  if (!figures.cpu || !figures.entitlement) return unknown_from(facts.process, figures.entitlement);
  if (figures.entitlement->cores - figures.cpu->usage_cores < kLeastFreeCores) return Answer::clear();
  for (const BusyThread& thread : figures.threads->busiest) {
    if (thread.role != name_of(Role::kApp) || thread.duty < kLeastPinnedDuty) continue;
    const double denied =
        std::min(1 - thread.duty, thread.waiting + thread.duty * stolen_per_second_run(figures));
    if (thread.duty + denied < kLeastPinnedShare) continue;
    Diagnosis diagnosis{
        fmt::format("A thread of the pool \"{}\" ran {:.0f}% of the time{}, while the process used "
                    "{:.2f} of its {:.2f} cores.",
                    thread.pool, 100 * thread.duty,
                    denied >= 0.01 ? fmt::format(" and waited for a CPU another {:.0f}%", 100 * denied) : "",
                    figures.cpu->usage_cores, figures.entitlement->cores),
        fmt::format("More cores will not help. Take a profile (`jvmpulse profile PID`) to see "
                    "whether \"{}\" is looping or has work that could be split.",
                    thread.pool),
        thread.pool};
    diagnosis.awaits_place = figures.hot_code && figures.hot_code->is_awaited;
    return with_hot_place(std::move(diagnosis), thread.tid, figures);
  }
  return Answer::clear();
}

}  // namespace

bool is_throttled(const Figures& figures) {
  constexpr double kLeastThrottledShare = 0.05;  // of the quota's periods
  return figures.throttling && figures.throttling->ratio >= kLeastThrottledShare;
}

bool is_contended(const Figures& figures) {
  return figures.cpu && figures.machine && diagnose_contention(figures);
}

std::vector<Rule> cpu_rules() {
  return {
      {.name = "thread_runaway",
       .title = "A thread spins in one place",
       .severity = Severity::kWarning,
       .check = kRunawaysCheck,
       .meaning = "For 10 s an application thread has neither rested nor allocated, and 90% of its samples "
                  "are in one method and what that calls, also under a CPU quota. The subject is that place.",
       .advice = "Fix the loop or the regular expression at that place. More CPU will not end it.",
       .topics = {Topic::kCpu},
       .sources = {&Facts::hotspot, &Facts::threads},
       .needs = {&Figures::hot_code},
       .judge = judge_thread_runaway},
      {.name = "cpu_throttled",
       .title = "Throttled by its CPU quota",
       .severity = Severity::kWarning,
       .check = kCpuCheck,
       .meaning = "5% of the quota's periods are throttled. Below a mean use of 70%, bursts are the cause. "
                  "The subject is the place that takes half of the CPU time, if one does.",
       .advice = "Raise the CPU limit.",
       .topics = {Topic::kCpu, Topic::kThrottling},
       .sources = {&Facts::process},
       .needs = {&Figures::cpu, &Figures::cpu_limits, &Figures::entitlement, &Figures::throttling,
                 &Figures::hot_code},
       .judge = judge_cpu_throttled,
       .looks = Looks::kAtProfile},
      {.name = "cpu_contended",
       .title = "Waiting for CPU that others use",
       .severity = Severity::kWarning,
       .check = kCpuCheck,
       .meaning = "Other processes hold it up, or the hypervisor steals 10% of the CPU time.",
       .advice = "Raise its CPU request, or move it to dedicated CPUs.",
       .topics = {Topic::kContention},
       .sources = {&Facts::process},
       .needs = {&Figures::machine, &Figures::cpu, &Figures::cpu_limits, &Figures::threads,
                 &Figures::throttling},
       .judge = judge_cpu_contended},
      {.name = "thread_pinned",
       .title = "One thread is at its limit while cores are free",
       .severity = Severity::kWarning,
       .check = kThreadsCheck,
       .meaning = "One application thread wants a CPU 90% of the time, while half a core is unused. The "
                  "subject is the place that takes half of its time, or else its pool.",
       .advice = "Take a profile, and see whether that thread loops or its work can be split.",
       .sources = {&Facts::process, &Facts::threads},
       .needs = {&Figures::machine, &Figures::cpu, &Figures::entitlement, &Figures::threads,
                 &Figures::hot_code},
       .judge = judge_thread_pinned,
       .looks = Looks::kAtProfile},
  };
}

}  // namespace jvmpulse
