#include "collectors/cpu/entitlement_collector.h"

#include "collectors/cpu/throttling.h"

namespace jvmpulse {
namespace {

class EntitlementCollector : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.limits) return facts.limits.problem();
    const CpuLimits& limits = *facts.limits;
    report.add(kCpuLimit, figures.cpu_limits.affinity, {"affinity"});
    report.add(kCpuLimit, figures.cpu_limits.cpuset, {"cpuset"});
    report.add(kCpuLimit, figures.cpu_limits.quota, {"quota"});
    report.add(kCpuLimit, figures.cpu_limits.override, {"override"});
    report.add(kCpuLimit, figures.cpu_limits.hypervisor, {"hypervisor"});
    if (limits.cgroup) figures.throttling = throttling_.collect(*limits.cgroup, limits.at, settings, report);

    const auto& entitlement = figures.entitlement;
    if (!entitlement) return entitlement.problem();
    entitled_seconds_ += entitlement->cores * to_seconds(limits.at - counted_until_.value_or(limits.at));
    counted_until_ = limits.at;
    report.add(kEntitlement, entitlement->cores);
    report.add(kEntitlementBinding, 1, {entitlement->limit});
    report.add(kEntitledCpus, entitlement->whole_cpus);
    report.add(kEntitledSeconds, entitled_seconds_);
    return limits.cgroup ? State::ok() : limits.cgroup.problem();
  }

 private:
  ThrottlingTracker throttling_;
  std::optional<Nanos> counted_until_;
  double entitled_seconds_ = 0;
};

}  // namespace

Plugin entitlement_plugin() {
  return {.name = "entitlement",
          .summary = "How many cores the process may use, which limit binds, and how it is throttled.",
          .sources = {&Facts::limits},
          .needs = {&Figures::cpu_limits, &Figures::entitlement},
          .gives = {&Figures::throttling},
          .metrics = {&kEntitlement, &kEntitlementBinding, &kCpuLimit, &kEntitledCpus, &kEntitledSeconds,
                      &kCgroupPeriods, &kCgroupThrottledPeriods, &kCgroupThrottledSeconds,
                      &kCgroupThrottledShare, &kCgroupThrottledForecast, &kCgroupPressure},
          .make = make_collector<EntitlementCollector>};
}

}  // namespace jvmpulse
