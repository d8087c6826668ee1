#include <optional>
#include <string_view>

#include "collectors/cpu/entitlement_collector.h"
#include "engines/cpu_entitlement.h"

namespace jvmpulse {
namespace {

std::optional<int> fewer_cpus(std::optional<int> left, std::optional<int> right) {
  return left && (!right || *left <= *right) ? left : right;
}

CpuLimitFigures limit_figures_of(const CpuLimits& limits, std::optional<int> online_cpus,
                                 const Settings& settings) {
  // The affinity mask may name CPUs that are offline.
  const auto affinity = fewer_cpus(limits.affinity_cpus, online_cpus);
  const auto cpuset = limits.cgroup ? limits.cgroup->cpuset_cpus : std::nullopt;
  return {.affinity = affinity,
          .cpuset = cpuset,
          .usable_cpus = fewer_cpus(affinity, cpuset),
          .quota = limits.cgroup ? limits.cgroup->quota_cores : std::nullopt,
          .override = settings.override_cores,
          .hypervisor = settings.hypervisor_cores ? settings.hypervisor_cores : limits.hypervisor_cores};
}

std::string_view binding_limit(const Entitlement& entitlement, std::optional<int> cpuset,
                               std::optional<int> online_cpus) {
  if (entitlement.binding == BindingTerm::kQuota) return "quota";
  if (entitlement.binding == BindingTerm::kOverride) return "override";
  if (entitlement.binding == BindingTerm::kGuest) return "hypervisor";
  // A cpuset narrows the affinity mask too, so it is the cause whenever it leaves out a CPU.
  return cpuset && *cpuset <= entitlement.cores && cpuset != online_cpus ? "cpuset" : "affinity";
}

Result<EntitlementFigures> entitlement_under(const CpuLimitFigures& limits, const Result<CgroupCpu>& cgroup,
                                             std::optional<int> online_cpus) {
  if (!limits.override) {
    if (!cgroup) return cgroup.problem();
    if (!limits.usable_cpus) return Problem{Reason::kReadError, "neither affinity nor CPU count is known"};
  }
  const Entitlement entitlement = compute_entitlement({.affinity_cpus = limits.usable_cpus.value_or(0),
                                                       .quota_cores = limits.quota,
                                                       .override_cores = limits.override,
                                                       .guest_cores = limits.hypervisor});
  return EntitlementFigures{.cores = entitlement.cores,
                            .limit = binding_limit(entitlement, limits.cpuset, online_cpus),
                            .whole_cpus = entitlement.target_cpus};
}

class EntitlementStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& /*report*/) override {
    if (!facts.limits) {
      figures.entitlement = facts.limits.problem();
      return facts.limits.problem();
    }
    const auto online_cpus = facts.machine ? std::optional(facts.machine->cpu.online_cpus) : std::nullopt;
    figures.cpu_limits = limit_figures_of(*facts.limits, online_cpus, settings);
    figures.entitlement = entitlement_under(figures.cpu_limits, facts.limits->cgroup, online_cpus);
    return State::ok();
  }
};

}  // namespace

Plugin entitlement_step() {
  return {.name = "cpu_limits",
          .sources = {&Facts::machine, &Facts::limits},
          .gives = {&Figures::cpu_limits, &Figures::entitlement},
          .make = make_collector<EntitlementStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
