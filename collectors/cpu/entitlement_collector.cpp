#include "collectors/cpu/entitlement_collector.h"

#include "collectors/cpu/throttling.h"

namespace jvmpulse {
namespace {

std::optional<int> cpuset_of(const CpuLimits& limits) {
  return limits.cgroup ? limits.cgroup->cpuset_cpus : std::nullopt;
}

std::optional<int> online_cpus_of(const Facts& facts) {
  return facts.machine ? std::optional(facts.machine->cpu.online_cpus) : std::nullopt;
}

std::optional<int> fewer_cpus(std::optional<int> left, std::optional<int> right) {
  return left && (!right || *left <= *right) ? left : right;
}

// The affinity mask may name CPUs that are offline.
std::optional<int> affinity_of(const Facts& facts) {
  return fewer_cpus(facts.limits->affinity_cpus, online_cpus_of(facts));
}

EntitlementTerms terms_of(const Facts& facts, const Settings& settings) {
  const CpuLimits& limits = *facts.limits;
  return {.affinity_cpus = fewer_cpus(affinity_of(facts), cpuset_of(limits)).value_or(0),
          .quota_cores = limits.cgroup ? limits.cgroup->quota_cores : std::nullopt,
          .override_cores = settings.override_cores,
          .guest_cores = settings.hypervisor_cores ? settings.hypervisor_cores : limits.hypervisor_cores};
}

std::string_view binding_limit(const Entitlement& entitlement, const Facts& facts) {
  if (entitlement.binding == BindingTerm::kQuota) return "quota";
  if (entitlement.binding == BindingTerm::kOverride) return "override";
  if (entitlement.binding == BindingTerm::kGuest) return "hypervisor";
  // A cpuset narrows the affinity mask too, so it is the cause whenever it leaves out a CPU.
  const auto cpuset = cpuset_of(*facts.limits);
  return cpuset && *cpuset <= entitlement.cores && cpuset != online_cpus_of(facts) ? "cpuset" : "affinity";
}

class EntitlementCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Report& report) override {
    if (!facts.limits) return facts.limits.problem();
    const CpuLimits& limits = *facts.limits;
    const EntitlementTerms terms = terms_of(facts, settings);
    report.add(kCpuLimit, affinity_of(facts), {"affinity"});
    report.add(kCpuLimit, cpuset_of(limits), {"cpuset"});
    report.add(kCpuLimit, terms.quota_cores, {"quota"});
    report.add(kCpuLimit, terms.override_cores, {"override"});
    report.add(kCpuLimit, terms.guest_cores, {"hypervisor"});
    if (limits.cgroup) throttling_.collect(*limits.cgroup, limits.at, settings, report);

    const auto entitlement = entitlement_of(facts, settings);
    if (!entitlement) return entitlement.problem();
    entitled_seconds_ += entitlement->cores * to_seconds(limits.at - counted_until_.value_or(limits.at));
    counted_until_ = limits.at;
    report.add(kEntitlement, entitlement->cores);
    report.add(kEntitlementBinding, 1, {binding_limit(*entitlement, facts)});
    report.add(kEntitledCpus, entitlement->target_cpus);
    report.add(kEntitledSeconds, entitled_seconds_);
    return limits.cgroup ? State::ok() : limits.cgroup.problem();
  }

 private:
  ThrottlingTracker throttling_;
  std::optional<Nanos> counted_until_;
  double entitled_seconds_ = 0;
};

}  // namespace

Result<Entitlement> entitlement_of(const Facts& facts, const Settings& settings) {
  if (!facts.limits) return facts.limits.problem();
  const EntitlementTerms terms = terms_of(facts, settings);
  if (!terms.override_cores) {
    if (!facts.limits->cgroup) return facts.limits->cgroup.problem();
    if (terms.affinity_cpus == 0)
      return Problem{Reason::kReadError, "neither affinity nor CPU count is known"};
  }
  return compute_entitlement(terms);
}

Plugin entitlement_plugin() {
  return {.name = "entitlement",
          .summary = "How many cores the process may use, which limit binds, and how it is throttled.",
          .sources = {Source::kMachine, Source::kLimits},
          .metrics = {&kEntitlement, &kEntitlementBinding, &kCpuLimit, &kEntitledCpus, &kEntitledSeconds,
                      &kCgroupPeriods, &kCgroupThrottledPeriods, &kCgroupThrottledSeconds,
                      &kCgroupThrottledShare, &kCgroupThrottledForecast, &kCgroupPressure},
          .make = make_collector<EntitlementCollector>};
}

}  // namespace jvmpulse
