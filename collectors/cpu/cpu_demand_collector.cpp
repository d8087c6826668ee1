#include "collectors/cpu/cpu_demand_collector.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

namespace jvmpulse {
namespace {

constexpr Nanos kDemandWindow = std::chrono::minutes(10);
// Faster ticks are joined to about a second.
constexpr Nanos kShortestDemandStep = std::chrono::milliseconds(950);
// The kernel's default, which Kubernetes and Docker keep.
constexpr Nanos kQuotaPeriod = std::chrono::milliseconds(100);

class CpuDemandCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (!facts.process) return facts.process.problem();
    const Reading reading{
        facts.process->at, facts.process->cpu,
        figures.throttling ? std::optional(figures.throttling->total_periods) : std::nullopt};
    if (!previous_) {
      previous_ = reading;
      first_at_ = reading.at;
    } else if (facts.threads) {
      for (const ThreadChange& change : facts.threads->changes) {
        if (change.kind == ThreadChange::Kind::kRan)
          beyond_a_period_ += std::max(Nanos{}, change.cpu - kQuotaPeriod);
      }
    }
    if (reading.at - previous_->at >= kShortestDemandStep) {
      add_step(*previous_, reading, figures);
      previous_ = reading;
    }
    if (steps_.empty()) return State::warming_up();

    const double cores = covering_cores();
    // A step that is above it already would not move it, however much more it wanted.
    const bool hidden =
        std::ranges::any_of(steps_, [&](const Step& step) { return step.held_back && step.burst <= cores; });
    figures.cpu_demand = {.cores = cores,
                          .is_exact = !hidden,
                          .busy_cores = busy_cores(),
                          .window_is_full = reading.at - first_at_ >= kDemandWindow};
    report.add(kCoveringLimit, cores, {figures.cpu_demand->bound()});
    return State::ok();
  }

 private:
  struct Reading {
    Nanos at;
    Nanos cpu;
    std::optional<std::int64_t> throttled_periods;
  };

  // In cores.
  struct Step {
    Nanos end;
    double mean;
    double burst;  // the most that any one quota period of it can have taken
    bool held_back;
  };

  // All of a step's work may have fallen into one period, except that no thread runs for longer than that,
  // no more threads run than there are CPUs, and a quota that did not throttle was enough.
  void add_step(const Reading& from, const Reading& to, const Figures& figures) {
    const Nanos beyond = std::exchange(beyond_a_period_, {});
    const bool throttled = from.throttled_periods && to.throttled_periods > from.throttled_periods;
    if (to.cpu >= from.cpu) {
      const double mean = ratio_of(to.cpu - from.cpu, to.at - from.at);
      double burst = ratio_of(to.cpu - from.cpu - beyond, kQuotaPeriod);
      const CpuLimitFigures& limits = figures.cpu_limits;
      if (limits.usable_cpus) burst = std::min<double>(burst, *limits.usable_cpus);
      if (limits.quota && from.throttled_periods && !throttled) burst = std::min(burst, *limits.quota);
      // Without an entitlement the cgroup cannot be seen, and neither could its throttling.
      steps_.push_back({to.at, mean, std::max(mean, burst), throttled || !figures.entitlement});
    }
    while (!steps_.empty() && to.at - steps_.front().end >= kDemandWindow) steps_.pop_front();
  }

  // Leaves out a hundredth of the steps, but never more than a hundredth of the work: to a service that is
  // seldom called, its few busy seconds are all that matters.
  double covering_cores() const {
    std::vector<std::pair<double, double>> highest;
    highest.reserve(steps_.size());
    double spare_work = 0;
    for (const Step& step : steps_) {
      highest.emplace_back(step.burst, step.mean);
      spare_work += step.mean / 100;
    }
    const auto last = highest.begin() + std::ssize(highest) / 100;
    std::ranges::partial_sort(highest, last + 1, std::greater());
    auto covering = highest.begin();
    while (covering != last && (spare_work -= covering->second) >= 0) ++covering;
    return covering->first;
  }

  double busy_cores() const {
    std::vector<double> cores(steps_.size());
    std::ranges::transform(steps_, cores.begin(), &Step::mean);
    const auto busy = cores.begin() + std::ssize(cores) / 10;
    std::ranges::nth_element(cores, busy, std::greater());
    return std::max(*busy, std::reduce(cores.begin(), cores.end()) / static_cast<double>(cores.size()));
  }

  std::optional<Reading> previous_;
  Nanos first_at_{};
  Nanos beyond_a_period_{};  // since `previous_`, summed over the threads
  std::deque<Step> steps_;
};

}  // namespace

Plugin cpu_demand_plugin() {
  return {.name = "cpu_demand",
          .summary = "The CPU limit that would have covered the bursts of the last ten minutes.",
          .sources = {&Facts::process, &Facts::threads},
          .needs = {&Figures::entitlement, &Figures::throttling, &Figures::cpu_limits},
          .gives = {&Figures::cpu_demand},
          .metrics = {&kCoveringLimit},
          .make = make_collector<CpuDemandCollector>};
}

}  // namespace jvmpulse
