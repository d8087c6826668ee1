#include "collectors/cpu/cpu_demand_collector.h"

#include <algorithm>
#include <deque>

namespace jvmpulse {
namespace {

constexpr Nanos kDemandWindow = std::chrono::minutes(10);
// Faster ticks are joined to about a second.
constexpr Nanos kShortestDemandStep = std::chrono::milliseconds(950);

class CpuDemandCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (!facts.process) return facts.process.problem();
    const Reading reading{
        facts.process->at, facts.process->cpu,
        figures.throttling ? std::optional(figures.throttling->total_periods) : std::nullopt};
    if (!previous_) previous_ = reading;
    if (reading.at - previous_->at >= kShortestDemandStep) {
      // Without an entitlement the cgroup cannot be seen, and neither could its throttling.
      add_step(*previous_, reading, !figures.entitlement);
      previous_ = reading;
    }
    if (steps_.empty()) return State::warming_up();

    const double cores = covering_cores();
    // A step that is above it already would not move it, however much more it wanted.
    const bool hidden =
        std::ranges::any_of(steps_, [&](const Step& step) { return step.held_back && step.cores <= cores; });
    figures.cpu_demand = {.cores = cores, .is_exact = !hidden};
    report.add(kCoveringLimit, cores, {figures.cpu_demand->bound()});
    return State::ok();
  }

 private:
  struct Reading {
    Nanos at;
    Nanos cpu;
    std::optional<std::int64_t> throttled_periods;
  };

  struct Step {
    Nanos end;
    double cores;
    bool held_back;
  };

  void add_step(const Reading& from, const Reading& to, bool blind) {
    const bool throttled = from.throttled_periods && to.throttled_periods > from.throttled_periods;
    if (to.cpu >= from.cpu) {
      steps_.push_back({to.at, ratio_of(to.cpu - from.cpu, to.at - from.at), throttled || blind});
    }
    while (!steps_.empty() && to.at - steps_.front().end >= kDemandWindow) steps_.pop_front();
  }

  double covering_cores() const {
    std::vector<double> cores(steps_.size());
    std::ranges::transform(steps_, cores.begin(), &Step::cores);
    const auto covering = cores.begin() + std::ssize(cores) / 100;
    std::ranges::nth_element(cores, covering, std::greater());
    return *covering;
  }

  std::optional<Reading> previous_;
  std::deque<Step> steps_;
};

}  // namespace

Plugin cpu_demand_plugin() {
  return {.name = "cpu_demand",
          .summary = "The CPU limit that would have covered 99% of recent seconds.",
          .sources = {&Facts::process},
          .needs = {&Figures::entitlement, &Figures::throttling},
          .gives = {&Figures::cpu_demand},
          .metrics = {&kCoveringLimit},
          .make = make_collector<CpuDemandCollector>};
}

}  // namespace jvmpulse
