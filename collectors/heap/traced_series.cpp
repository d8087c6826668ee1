#include "collectors/heap/traced_series.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace jvmpulse {
namespace {

constexpr std::size_t kMostTracedPoints = 24;
constexpr std::size_t kPointsNeverThinned = 6;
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
  // A fall from a heap that was nearly full may be an OutOfMemoryError's doing.
  constexpr double kSafeRoom = 0.15;
  const bool came_down = peak_ - point.size >= kLeastFall * limit;
  if (came_down && peak_left_room_) came_down_from_ = std::max(came_down_from_.value_or(0), peak_);
  if (came_down || point.size > peak_) {
    peak_ = point.size;
    peak_left_room_ = room >= kSafeRoom * limit;
  }
  points_.push_back(point);
  if (points_.size() <= kMostTracedPoints) return;
  std::vector<double> times(points_.size());
  std::ranges::transform(points_, times.begin(), &Point::time);
  points_.erase(points_.begin() + static_cast<std::ptrdiff_t>(most_crowded(times, kPointsNeverThinned)));
}

double TracedSeries::weight() const { return std::max(newest().size, came_down_from_.value_or(0)); }

bool TracedSeries::is_familiar(double limit) const {
  // No trace need have met the very peak.
  constexpr double kUnseenHeight = 0.08;
  return came_down_from_ && newest().size <= *came_down_from_ + kUnseenHeight * limit;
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
  archive(points_, peak_, peak_left_room_, came_down_from_);
  archive.require(points_.size() <= kMostTracedPoints && std::ranges::is_sorted(points_, {}, &Point::time));
}

}  // namespace jvmpulse
