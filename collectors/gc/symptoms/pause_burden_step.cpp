#include <algorithm>
#include <optional>
#include <utility>

#include "collectors/gc/gc_workers.h"
#include "collectors/gc/symptoms/symptom_steps.h"
#include "collectors/moving_window.h"

namespace jvmpulse {
namespace {

// Below this, the log's CPU times are too coarse, and waking the workers is much of a pause.
constexpr double kShortestTellingPause = 0.01;

struct PausedSoFar {
  Nanos at{};
  double pauses = 0;
  double seconds = 0;
  std::optional<double> cpu_seconds;
  std::optional<double> throttled_seconds;
};

PauseBurden seconds_between(const PausedSoFar& before, const PausedSoFar& after, const Figures& figures) {
  PauseBurden seconds{.paused = std::max(0.0, after.seconds - before.seconds)};
  const double pauses = after.pauses - before.pauses;
  if (pauses <= 0 || seconds.paused / pauses < kShortestTellingPause) return seconds;

  if (before.cpu_seconds && after.cpu_seconds && before.throttled_seconds && after.throttled_seconds) {
    const double unexplained =
        seconds.paused - (*after.cpu_seconds - *before.cpu_seconds) / parallel_gc_workers(figures);
    seconds.throttled =
        std::max(0.0, std::min(unexplained, *after.throttled_seconds - *before.throttled_seconds));
  }
  return seconds;
}

class PauseBurdenStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& /*report*/) override {
    if (!figures.pauses) {
      previous_.reset();
      paused_ = throttled_ = {};
      return State::warming_up();
    }
    const PausedSoFar totals{.at = facts.now,
                             .pauses = static_cast<double>(figures.pauses->count),
                             .seconds = figures.pauses->seconds,
                             .cpu_seconds = figures.pauses->cpu_seconds,
                             .throttled_seconds = figures.throttling
                                                      ? std::optional(figures.throttling->total_seconds)
                                                      : std::nullopt};
    if (const auto before = std::exchange(previous_, totals); before && totals.at > before->at) {
      add(seconds_between(*before, totals, figures), totals.at - before->at, settings.gauge_window());
    }
    const auto paused = paused_.mean();
    if (!paused) return State::warming_up();
    // A pause counts when it ends, and may have begun before the window.
    figures.pause_burden = {.paused = std::min(1.0, *paused),
                            .throttled = throttled_.mean().value_or(0) / std::max(1.0, *paused)};
    return State::ok();
  }

 private:
  void add(const PauseBurden& seconds, Nanos span, Nanos window) {
    paused_.add(seconds.paused / to_seconds(span), span, window);
    throttled_.add(seconds.throttled / to_seconds(span), span, window);
  }

  std::optional<PausedSoFar> previous_;
  MovingWindow paused_;
  MovingWindow throttled_;
};

}  // namespace

Plugin pause_burden_step() {
  return {.name = "pause_burden",
          .needs = {&Figures::pauses, &Figures::throttling, &Figures::threads, &Figures::cpu_limits},
          .gives = {&Figures::pause_burden},
          .make = make_collector<PauseBurdenStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
