#include "exporter/views/report/coverage.h"

#include <algorithm>

namespace jvmpulse {

std::vector<TimeStretch> joined_stretches(std::vector<TimeStretch> stretches, std::size_t most) {
  std::ranges::sort(stretches, {}, &TimeStretch::from);
  if (stretches.size() <= most) return stretches;
  std::vector<double> gaps;
  for (std::size_t index = 1; index < stretches.size(); ++index)
    gaps.push_back(stretches[index].from - stretches[index - 1].to);
  std::ranges::sort(gaps);
  const double widest_closed = gaps[stretches.size() - most - 1];
  std::vector<TimeStretch> joined;
  for (const TimeStretch& stretch : stretches) {
    if (joined.empty() || stretch.from - joined.back().to > widest_closed) {
      joined.push_back(stretch);
    } else {
      joined.back().to = std::max(joined.back().to, stretch.to);
    }
  }
  return joined;
}

std::vector<TimeStretch> unsampled_parts(TimeStretch life, const RecordedHistory& history) {
  constexpr double kStepsMissed = 3;
  std::vector<TimeStretch> parts;
  double last = life.from;
  const auto reach = [&](double time) {
    if (time - last > kStepsMissed * history.step) parts.push_back({last, time});
    last = time;
  };
  for (auto time = std::ranges::lower_bound(history.times, life.from);
       time != history.times.end() && *time < life.to; ++time)
    reach(*time);
  reach(life.to);
  return parts;
}

}  // namespace jvmpulse
