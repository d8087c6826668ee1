#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "collectors/state_archive.h"
#include "predictors/growth_trend.h"

namespace jvmpulse {

// The reachable bytes of the heap, or of one holder, from trace to trace. `limit` is always the most that
// live data can fill, and `room` what was left of that at the newest trace.
class TracedSeries {
 public:
  using Point = GrowthTrend::Point;

  void add(Point point, double room, double limit);

  bool is_empty() const { return points_.empty(); }
  const Point& newest() const { return points_.back(); }
  // The most that it holds, or was seen to give up.
  double weight() const;
  // It has come down from about this height before, as after a batch or a busy day, and has not been rising
  // for much longer than it did then.
  bool is_familiar(double limit) const;

  // Since when it has grown like a leak.
  std::optional<double> leaks_since(double room, double limit) const;
  // Whether growth that began at `since` has all but ceased.
  bool has_levelled(double since) const;

  // The time of the point that lies so many before the newest, or of the oldest.
  double time_before(std::size_t points) const;
  // Bytes a second, by least squares. Empty without two points from then on.
  std::optional<double> slope_since(double time) const;

  void keep(StateArchive& archive);

 private:
  void note_fall(double limit);

  std::vector<Point> points_;  // oldest first, and the sparser the older
  Point low_;                  // where its present rise began
  Point peak_;                 // since it last came down
  double room_at_peak_ = 0;
  bool has_left_a_crowded_heap_ = false;
  std::optional<Point> came_down_from_;
  double longest_rise_ = 0;  // in seconds, of those that it came down from
};

// Of times in ascending order, the one that is missed least: its neighbours lie closest for their age. Never
// the first, nor one of the newest `spared`.
std::size_t most_crowded(const std::vector<double>& times, std::size_t spared);

}  // namespace jvmpulse
