#include "exporter/views/status/pause_history.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmpulse {

void PauseHistory::add(double at, const ReportedPause& pause) {
  const float heap_after = pause.heap_after ? static_cast<float>(*pause.heap_after) : NAN;
  PauseStep next{.at = at,
                 .seconds = static_cast<float>(pause.duration.count()),
                 .upper = static_cast<float>(pause.forecast.upper.value_or(NAN)),
                 .heap_after = heap_after,
                 .highest_heap_after = heap_after,
                 .count = static_cast<std::uint32_t>(pause.count),
                 .kind = pause.kind,
                 .cause = pause.cause};
  const auto number_of = [&](const PauseStep& step) { return std::floor(step.at / step_); };
  const auto place = std::partition_point(
      steps_.begin(), steps_.end(), [&](const PauseStep& step) { return number_of(step) < number_of(next); });
  if (place == steps_.end() || number_of(*place) != number_of(next)) {
    steps_.insert(place, std::move(next));
    return;
  }
  if (next.seconds > place->seconds) std::swap(next, *place);
  place->count += next.count;
  place->heap_after = std::fmin(place->heap_after, next.heap_after);
  place->highest_heap_after = std::fmax(place->highest_heap_after, next.highest_heap_after);
}

void PauseHistory::forget_before(double moment) {
  while (!steps_.empty() && steps_.front().at < moment) steps_.pop_front();
}

}  // namespace jvmpulse
