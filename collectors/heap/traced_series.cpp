#include "collectors/heap/traced_series.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace jvmpulse {
namespace {

constexpr std::size_t kMostTracedPoints = 24;
constexpr std::size_t kPointsNeverThinned = 6;
constexpr double kUnseenHeight = 0.08;  // of the limit: no trace need have met the very peak
// Traces count no garbage, so half the usual rise is proof: a steady leak is known after 17% of its time.
constexpr GrowthTrend::Evidence kEvidenceOfTraces{.least_rise_of_room = 0.2, .least_rise_of_limit = 0.04};

}  // namespace

std::size_t most_crowded(const std::vector<double>& times, std::size_t spared) {
  std::size_t crowded = 1;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t index = 1; index + spared < times.size(); ++index) {
    const double age = times.back() - times[index - 1];
    const double gap = age > 0 ? (times[index + 1] - times[index - 1]) / age : 0;
    if (gap < least) {
      least = gap;
      crowded = index;
    }
  }
  return crowded;
}

void TracedSeries::add(Point point, double room, double limit) {
  constexpr double kLeastFall = 0.05;
  constexpr double kWobble = 0.02;
  constexpr double kRemembered = 8 * 86400;  // a week's load comes again
  if (came_down_from_ && point.time - came_down_from_->time > kRemembered) {
    came_down_from_.reset();
    longest_rise_ = 0;
  }
  const bool came_down = peak_.size - point.size >= kLeastFall * limit;
  if (came_down) note_fall(limit);
  const bool starts_anew = came_down || points_.empty();
  if (starts_anew || point.size > peak_.size) {
    peak_ = point;
    room_at_peak_ = room;
  }
  if (starts_anew || point.size <= low_.size + kWobble * limit)
    low_ = {point.time, starts_anew ? point.size : std::min(low_.size, point.size)};
  points_.push_back(point);
  if (points_.size() <= kMostTracedPoints) return;
  std::vector<double> times(points_.size());
  std::ranges::transform(points_, times.begin(), &Point::time);
  points_.erase(points_.begin() + static_cast<std::ptrdiff_t>(most_crowded(times, kPointsNeverThinned)));
}

void TracedSeries::note_fall(double limit) {
  // A fall from a full heap may be an OutOfMemoryError's doing, and one from a crowded heap an operator's.
  constexpr double kRoomOfAFullHeap = 0.15;
  constexpr double kRoomOfACrowdedHeap = 0.3;
  if (room_at_peak_ < kRoomOfAFullHeap * limit) return;
  const bool rose = peak_.time > low_.time;
  if (room_at_peak_ < kRoomOfACrowdedHeap * limit && !(rose && std::exchange(has_left_a_crowded_heap_, true)))
    return;
  longest_rise_ = std::max(longest_rise_, peak_.time - low_.time);
  const double height = came_down_from_ ? came_down_from_->size : 0;
  if (peak_.size >= height - kUnseenHeight * limit)
    came_down_from_ = {peak_.time, std::max(height, peak_.size)};
}

double TracedSeries::weight() const {
  return std::max(newest().size, came_down_from_.value_or(Point()).size);
}

bool TracedSeries::is_familiar(double limit) const {
  return came_down_from_ && newest().size <= came_down_from_->size + kUnseenHeight * limit &&
         peak_.time - low_.time <= 2 * longest_rise_;
}

std::optional<double> TracedSeries::leaks_since(double room, double limit) const {
  if (is_familiar(limit)) return std::nullopt;
  // All else in the heap takes room too.
  const double others = limit - room - newest().size;
  GrowthTrend trend;
  for (const Point& point : points_) trend.observe({point.time, point.size + others});
  trend.fit(limit, kEvidenceOfTraces);
  const auto line = trend.growth(newest().time);
  if (!line) return std::nullopt;
  const auto distance = [&](const Point& point) {
    return std::abs(line->end.time - line->span - point.time);
  };
  return std::ranges::min(points_, {}, distance).time;
}

bool TracedSeries::has_levelled(double since) const {
  constexpr double kShortestLook = 10;
  constexpr double kLeastPaceKept = 0.15;
  const double look_from = newest().time - std::max(kShortestLook, (newest().time - since) / 3);
  const auto first = std::ranges::lower_bound(points_, since, {}, &Point::time);
  const auto after = std::ranges::upper_bound(points_, look_from, {}, &Point::time);
  if (after - first < 2) return false;
  const Point& middle = *(after - 1);
  const auto pace = [](const Point& from, const Point& to) {
    return (to.size - from.size) / (to.time - from.time);
  };
  return pace(middle, newest()) <= kLeastPaceKept * std::max(0.0, pace(*first, middle));
}

double TracedSeries::time_before(std::size_t points) const {
  return points_[points_.size() - 1 - std::min(points, points_.size() - 1)].time;
}

std::optional<double> TracedSeries::slope_since(double time) const {
  const std::span<const Point> window(std::ranges::lower_bound(points_, time, {}, &Point::time),
                                      points_.end());
  Point mean;
  for (const Point& point : window) {
    mean.time += point.time / static_cast<double>(window.size());
    mean.size += point.size / static_cast<double>(window.size());
  }
  double covariance = 0;
  double variance = 0;
  for (const Point& point : window) {
    covariance += (point.time - mean.time) * (point.size - mean.size);
    variance += (point.time - mean.time) * (point.time - mean.time);
  }
  return variance > 0 ? std::optional(covariance / variance) : std::nullopt;
}

void TracedSeries::keep(StateArchive& archive) {
  archive(points_, low_, peak_, room_at_peak_, has_left_a_crowded_heap_, came_down_from_, longest_rise_);
  archive.require(points_.size() <= kMostTracedPoints && std::ranges::is_sorted(points_, {}, &Point::time));
}

}  // namespace jvmpulse
