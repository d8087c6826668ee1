#include "collectors/cpu/cpu_demand_collector.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "collectors/state_archive.h"

namespace jvmpulse {
namespace {

constexpr Nanos kDemandWindow = std::chrono::minutes(10);
// Faster ticks are joined to about a second.
constexpr Nanos kShortestDemandStep = std::chrono::milliseconds(950);
// The kernel's default, which Kubernetes and Docker keep.
constexpr Nanos kQuotaPeriod = std::chrono::milliseconds(100);
constexpr auto kPeriodsPerSecond = std::chrono::seconds(1) / kQuotaPeriod;

// A JVM starts for a minute, and for as long after that as it loads classes fast, up to ten minutes. Both are
// shorter where the user asks for advice sooner.
class StartUp {
 public:
  bool is_over(const Facts& facts, const Settings& settings, std::optional<Nanos> uptime) {
    constexpr double kClassesInABusyStretch = 200;
    constexpr Nanos kStretch = std::chrono::seconds(10);
    if (is_over_) return true;
    if (!first_at_) first_at_ = facts.now;
    const auto classes = facts.jvm_stats ? facts.jvm_stats->loaded_classes : std::nullopt;
    if (classes && (!classes_ || *classes - *classes_ >= kClassesInABusyStretch)) {
      classes_ = classes;
      loading_until_ = facts.now + kStretch;
    }
    const Nanos age = uptime.value_or(facts.now - *first_at_);
    const Nanos least = std::min<Nanos>(std::chrono::minutes(1), settings.least_advice_window / 2);
    is_over_ = age >= 10 * least || (age >= least && facts.now >= loading_until_);
    return is_over_;
  }

  void keep(StateArchive& archive) { archive(is_over_); }

 private:
  bool is_over_ = false;
  std::optional<Nanos> first_at_;
  std::optional<double> classes_;
  Nanos loading_until_{};
};

class CpuDemandCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.process) return facts.process.problem();
    const Reading reading{
        facts.process->at, facts.process->cpu,
        figures.throttling ? std::optional(figures.throttling->total_periods) : std::nullopt};
    if (!previous_) {
      previous_ = reading;
      skip_time_unwatched(reading.at);
    } else {
      follow_beats(facts, reading, figures);
    }
    ticked_at_ = reading.at;
    ticked_cpu_ = reading.cpu;
    if (previous_->at == reading.at) has_started_ = start_up_.is_over(facts, settings, figures.life.uptime);
    if (steps_.empty()) return State::warming_up();

    const double cores = covering_cores();
    // A step that is above it already would not move it, however much more it wanted.
    const bool hidden =
        std::ranges::any_of(steps_, [&](const Step& step) { return step.held_back && step.burst <= cores; });
    figures.cpu_demand = {.cores = cores,
                          .is_exact = !hidden,
                          .busy_cores = busy_cores(),
                          .load_seconds = to_seconds(reading.at - load_since_.value_or(reading.at))};
    report.add(kCoveringLimit, cores, {figures.cpu_demand->bound()});
    return State::ok();
  }

  void keep(StateArchive& archive) override {
    archive.version(1)(start_up_, has_started_, load_since_, ticked_at_, steps_);
    if (!archive.is_restoring()) return;
    Nanos end = ticked_at_;
    std::for_each(steps_.rbegin(), steps_.rend(), [&](auto& step) {
      step.end = end;
      end -= std::chrono::duration_cast<Nanos>(Seconds(step.seconds));
    });
  }

 private:
  struct Reading {
    Nanos at;
    Nanos cpu;
    std::optional<std::int64_t> throttled_periods;
  };

  // In cores.
  struct Step {
    // Rounded, and without its end, since there are 600 of them.
    void keep(StateArchive& archive) {
      for (const auto& [value, unit] :
           {std::pair(&seconds, 0.01), std::pair(&mean, 1e-4), std::pair(&burst, 1e-3)}) {
        auto units = static_cast<std::uint32_t>(std::llround(*value / unit));
        archive(units);
        if (archive.is_restoring()) *value = units * unit;
      }
      archive(held_back);
      archive.require(seconds > 0);
    }

    Nanos end;
    double seconds;
    double mean;
    double burst;  // the most that any one quota period of it can have taken
    bool held_back;
  };

  // Threads and throttling are known only over all the beats together. So what threads ran beyond one period
  // of each second goes to the beats that had more than that, and any beat may be the one that was throttled.
  void follow_beats(const Facts& facts, const Reading& reading, const Figures& figures) {
    std::vector<CpuBeat> beats = facts.process->beats;
    beats.push_back({reading.at, reading.cpu});
    std::vector<Nanos> excesses;
    Nanos within_periods{};
    CpuBeat before{ticked_at_, ticked_cpu_};
    for (const CpuBeat& beat : beats) {
      const Nanos cpu = std::max(Nanos{}, beat.cpu - before.cpu);
      const Nanos periods = std::max(kQuotaPeriod, (beat.at - before.at) / kPeriodsPerSecond);
      within_periods += beats.size() == 1 ? periods : std::min(cpu, periods);
      excesses.push_back(std::max(Nanos{1}, cpu - periods));
      before = beat;
    }
    Nanos beyond{};
    for (const ThreadChange& change :
         facts.threads ? facts.threads->changes : std::span<const ThreadChange>()) {
      if (change.kind == ThreadChange::Kind::kRan) beyond += std::max(Nanos{}, change.cpu - within_periods);
    }
    const Nanos all_excess = std::reduce(excesses.begin(), excesses.end());
    const auto throttled_before = previous_->throttled_periods;
    for (std::size_t index = 0; index < beats.size(); ++index) {
      beyond_a_period_ += std::chrono::round<Nanos>(beyond * ratio_of(excesses[index], all_excess));
      step_to({beats[index].at, beats[index].cpu, reading.throttled_periods}, throttled_before, figures);
    }
  }

  void step_to(const Reading& reading, std::optional<std::int64_t> throttled_before, const Figures& figures) {
    if (reading.at - previous_->at < kShortestDemandStep) return;
    // The first step after the start-up takes the place of all those within it.
    if (has_started_ && !load_since_) {
      steps_.clear();
      load_since_ = previous_->at;
    }
    add_step({previous_->at, previous_->cpu, throttled_before}, reading, figures);
    previous_ = reading;
  }

  // What was restored goes on as if jvmpulse had never been down.
  void skip_time_unwatched(Nanos now) {
    for (Step& step : steps_) step.end += now - ticked_at_;
    if (load_since_) *load_since_ += now - ticked_at_;
  }

  // All of a second's work may have fallen into one period, except that no thread runs for longer than that,
  // no more threads run than there are CPUs, and a quota that did not throttle was enough. The work of
  // a longer step is taken to be the same in each of its seconds.
  void add_step(const Reading& from, const Reading& to, const Figures& figures) {
    const Nanos beyond = std::exchange(beyond_a_period_, {});
    const bool throttled = from.throttled_periods && to.throttled_periods > from.throttled_periods;
    if (to.cpu >= from.cpu) {
      const double mean = ratio_of(to.cpu - from.cpu, to.at - from.at);
      const double seconds = to_seconds(to.at - from.at);
      double burst = ratio_of(to.cpu - from.cpu - beyond, kQuotaPeriod) / std::max(1.0, seconds);
      const CpuLimitFigures& limits = figures.cpu_limits;
      if (limits.usable_cpus) burst = std::min<double>(burst, *limits.usable_cpus);
      if (limits.quota && from.throttled_periods && !throttled) burst = std::min(burst, *limits.quota);
      // Without an entitlement the cgroup cannot be seen, and neither could its throttling.
      steps_.push_back({to.at, seconds, mean, std::max(mean, burst), throttled || !figures.entitlement});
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
    double work = 0;
    double seconds = 0;
    for (const Step& step : steps_) {
      work += step.mean * step.seconds;
      seconds += step.seconds;
    }
    return std::max(*busy, work / seconds);
  }

  std::optional<Reading> previous_;
  Nanos ticked_at_{};
  Nanos ticked_cpu_{};
  StartUp start_up_;
  bool has_started_ = false;  // by `previous_`
  std::optional<Nanos> load_since_;
  Nanos beyond_a_period_{};  // since `previous_`, summed over the threads
  std::deque<Step> steps_;
};

}  // namespace

Plugin cpu_demand_plugin() {
  return {.name = "cpu_demand",
          .summary = "The CPU limit that would have covered the bursts of the last ten minutes.",
          .sources = {&Facts::process, &Facts::threads, &Facts::jvm_stats},
          .needs = {&Figures::entitlement, &Figures::throttling, &Figures::cpu_limits, &Figures::life},
          .gives = {&Figures::cpu_demand},
          .metrics = {&kCoveringLimit},
          .make = make_collector<CpuDemandCollector>};
}

}  // namespace jvmpulse
