#include "collectors/sizing/cpu_sizer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace jvmpulse {
namespace {

constexpr double kCpuHeadroom = 1.2;
constexpr const char* kNoCpuUse = "Its CPU use is not known.";
constexpr const char* kDemandHidden = " Throttling may have hidden more.";

double round_cores_up(double cores, double steps_a_core) {
  return std::max(1.0, std::ceil(cores * steps_a_core - 1e-6)) / steps_a_core;
}

}  // namespace

void CpuSizer::update(const CpuDemandFigures& demand, Nanos now) {
  busy_.add(demand.busy_cores, now);
  burst_.add(demand.cores, now);
  held_back_.add(demand.is_exact ? 0 : 1, now);
}

AdvisedSize CpuSizer::request(const Figures& figures) const {
  if (!figures.cpu_demand) return {.evidence = kNoCpuUse};
  const double busy = std::max(figures.cpu_demand->busy_cores, busy_.value().value_or(0));
  const AdvisedSize most = limit(figures);
  return {.value = std::min(round_cores_up(kCpuHeadroom * busy, 100), most.value.value_or(busy)),
          .is_lower_bound = most.is_lower_bound,
          .evidence = fmt::format("At its busiest it used up to {:.2f} cores in nine seconds out of ten.{}",
                                  busy, most.is_lower_bound ? kDemandHidden : "")};
}

AdvisedSize CpuSizer::limit(const Figures& figures) const {
  if (!figures.cpu_demand) return {.evidence = kNoCpuUse};
  const double burst = std::max(figures.cpu_demand->cores, burst_.value().value_or(0));
  const bool held_back = !figures.cpu_demand->is_exact || held_back_.value() > 0;
  const CpuLimitFigures& limits = figures.cpu_limits;
  double cores = round_cores_up(kCpuHeadroom * burst, 10);
  if (limits.quota && !held_back) cores = std::min(cores, std::max(*limits.quota, burst));
  if (limits.usable_cpus) cores = std::min<double>(cores, *limits.usable_cpus);
  return {
      .value = std::max(1.0, cores),
      .is_lower_bound = held_back,
      .current = limits.quota,
      .evidence = fmt::format(
          "It takes {:.2f} cores if a second's work comes in one burst, and less if it is spread out.{}{}",
          burst, cores < 1 ? " Below one core, even a single thread can be held back." : "",
          held_back ? kDemandHidden : "")};
}

}  // namespace jvmpulse
