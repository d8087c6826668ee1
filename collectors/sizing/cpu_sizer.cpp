#include "collectors/sizing/cpu_sizer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace jvmpulse {
namespace {

constexpr double kCpuHeadroom = 1.2;
constexpr double kNoKnownQuota = std::numeric_limits<double>::infinity();
constexpr const char* kDemandHidden = " Throttling may have hidden more.";

double round_cores_up(double cores, double steps_a_core) {
  return std::max(1.0, std::ceil(cores * steps_a_core - 1e-6)) / steps_a_core;
}

}  // namespace

void CpuSizer::update(const Figures& figures, bool counts, PeakTime time) {
  for (RecentPeak* peak : {&busy_, &burst_, &held_back_under_}) peak->expire(time);
  if (!counts || !figures.cpu_demand) return;
  has_seen_load_ = true;
  busy_.add(figures.cpu_demand->busy_cores, time);
  burst_.add(figures.cpu_demand->cores, time);
  if (!figures.cpu_demand->is_exact)
    held_back_under_.add(figures.cpu_limits.quota.value_or(kNoKnownQuota), time);
}

void CpuSizer::add(const CpuSizer& earlier) {
  busy_.add(earlier.busy_);
  burst_.add(earlier.burst_);
  held_back_under_.add(earlier.held_back_under_);
}

// A load that has since been seen under a higher quota is no longer hidden.
bool CpuSizer::was_held_back(const CpuLimitFigures& limits) const {
  const auto quota = held_back_under_.value();
  return quota && (!has_seen_load_ || *quota >= limits.quota.value_or(kNoKnownQuota));
}

AdvisedSize CpuSizer::request(const Figures& figures) const {
  const double busy = busy_.value().value_or(0);
  const AdvisedSize most = limit(figures);
  return {.value = std::min(round_cores_up(kCpuHeadroom * busy, 100), most.value.value_or(busy)),
          .is_lower_bound = most.is_lower_bound,
          .evidence = fmt::format("At its busiest it used up to {:.2f} cores in nine seconds out of ten.{}",
                                  busy, most.is_lower_bound ? kDemandHidden : "")};
}

AdvisedSize CpuSizer::limit(const Figures& figures) const {
  const double burst = burst_.value().value_or(0);
  const bool held_back = was_held_back(figures.cpu_limits);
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
