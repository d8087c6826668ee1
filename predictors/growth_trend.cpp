#include "growth_trend.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace jvmpulse {
namespace {

constexpr std::size_t kTrendSlices = 5;
constexpr double kTrendWindowStep = 0.85;
// Shares of the line's rise. It takes more to refute a line than to keep it from being drawn, or growth that
// slows a little would switch it off and on.
constexpr double kGoodFit = 0.04;
constexpr double kWorstFit = 0.1;
constexpr double kRefutingShortfall = 0.2;

using TrendPoints = std::span<const GrowthTrend::Point>;

// The lowest point of each slice of a window that has any.
class SliceLows {
 public:
  explicit SliceLows(TrendPoints window) {
    const double start = window.front().time;
    const double span = window.back().time - start;
    std::size_t last_slice = kTrendSlices;
    for (const GrowthTrend::Point& point : window) {
      const auto slice =
          std::min(static_cast<std::size_t>((point.time - start) / span * kTrendSlices), kTrendSlices - 1);
      if (slice != last_slice) lows_[count_++] = point;
      if (point.size < lows_[count_ - 1].size) lows_[count_ - 1] = point;
      last_slice = slice;
    }
  }

  TrendPoints points() const { return {lows_.data(), count_}; }

 private:
  std::array<GrowthTrend::Point, kTrendSlices> lows_;
  std::size_t count_ = 0;
};

// The lowest size from each point on.
class Floors {
 public:
  explicit Floors(TrendPoints points) : points_(points) {
    double lowest = points.back().size;
    for (std::size_t index = points.size(); index-- > 0;)
      lowest_from_[index] = lowest = std::min(lowest, points[index].size);
  }

  // `time` is no later than the newest point.
  double since(double time) const {
    const auto first = std::ranges::lower_bound(points_, time, {}, &GrowthTrend::Point::time);
    return lowest_from_[static_cast<std::size_t>(first - points_.begin())];
  }

 private:
  TrendPoints points_;
  std::array<double, GrowthTrend::kMaxPoints> lowest_from_;
};

GrowthTrend::Line least_squares_line(TrendPoints lows, double end, double span) {
  GrowthTrend::Point mean;
  for (const GrowthTrend::Point& low : lows) {
    mean.time += low.time / static_cast<double>(lows.size());
    mean.size += low.size / static_cast<double>(lows.size());
  }
  double covariance = 0;
  double variance = 0;
  for (const GrowthTrend::Point& low : lows) {
    covariance += (low.time - mean.time) * (low.size - mean.size);
    variance += (low.time - mean.time) * (low.time - mean.time);
  }
  const double slope = covariance / variance;
  return {.end = {end, mean.size + slope * (end - mean.time)}, .slope = slope, .span = span};
}

// As a share of the line's rise; negative for a point above it.
double shortfall(const GrowthTrend::Line& line, const GrowthTrend::Point& point) {
  return (line.size_at(point.time) - point.size) / line.rise();
}

double pace_kept(TrendPoints lows) {
  const auto slope_of = [](TrendPoints half) { return least_squares_line(half, 0, 0).slope; };
  return slope_of(lows.last(3)) / slope_of(lows.first(3));
}

double least_rise(double size, double limit, const GrowthTrend::Evidence& evidence) {
  return std::max(evidence.least_rise_of_limit * limit, evidence.least_rise_of_room * (limit - size));
}

struct TrendFit {
  GrowthTrend::Line line;
  double misfit;  // The farthest that a point lies below the line, or a slice's lowest above it.
};

std::optional<TrendFit> fit_growth(TrendPoints window, double limit, const GrowthTrend::Evidence& evidence) {
  const double span = window.back().time - window.front().time;
  if (span <= 0 || span < evidence.least_span) return std::nullopt;
  const SliceLows slices(window);
  const TrendPoints lows = slices.points();
  // What is measured only at collections comes seldom and unevenly, so one slice may be empty.
  if (lows.size() + 1 < kTrendSlices) return std::nullopt;
  const GrowthTrend::Line line = least_squares_line(lows, window.back().time, span);
  if (line.slope <= evidence.least_slope || line.rise() < least_rise(line.end.size, limit, evidence) ||
      pace_kept(lows) < evidence.least_pace_kept) {
    return std::nullopt;
  }

  double misfit = 0;
  for (const GrowthTrend::Point& point : window) misfit = std::max(misfit, shortfall(line, point));
  for (const GrowthTrend::Point& low : lows) misfit = std::max(misfit, -shortfall(line, low));
  return TrendFit{line, misfit};
}

}  // namespace

void GrowthTrend::observe(Point point) {
  if (!points_.empty()) point.time = std::max(point.time, points_.back().time);
  if (line_ && shortfall(*line_, point) > kRefutingShortfall) line_.reset();
  points_.push_back(point);
  if (points_.size() > kMaxPoints) forget_one();
}

// The longest window that fits well wins, else the best fit.
void GrowthTrend::fit(double limit, const Evidence& evidence) {
  if (points_.empty() || limit <= 0) return;
  const Point newest = points_.back();
  const double needed_rise = least_rise(newest.size, limit, evidence);
  const Floors floors(points_);
  double least_misfit = kWorstFit;
  for (auto first = points_.begin(); points_.end() - first > 1 && least_misfit > kGoodFit;) {
    const double span = newest.time - first->time;
    const double lowest = floors.since(first->time);
    // Nearly always, nothing has risen far enough for this window or a shorter one.
    if (newest.size - lowest < needed_rise / 2) return;
    // A sawtooth has, but its last slice is as low as any.
    const bool floor_has_risen = floors.since(newest.time - span / kTrendSlices) - lowest >= needed_rise / 3;
    const auto fit = floor_has_risen ? fit_growth({first, points_.end()}, limit, evidence) : std::nullopt;
    if (fit && fit->misfit < least_misfit) {
      line_ = fit->line;
      least_misfit = fit->misfit;
    }
    first = std::ranges::lower_bound(first + 1, points_.end(), newest.time - span * kTrendWindowStep, {},
                                     &Point::time);
  }
}

std::optional<GrowthTrend::Line> GrowthTrend::growth(double now) const {
  // Nearly each slice had a point, so two slices without one mean that the application has changed its ways.
  if (line_ && now - points_.back().time > 2 * line_->span / kTrendSlices) return std::nullopt;
  return line_;
}

std::optional<Exhaustion> GrowthTrend::exhaustion(double limit, double now) const {
  const auto line = growth(now);
  if (!line) return std::nullopt;
  // Growth that has stopped is not refuted at once, but its time left must not run down meanwhile.
  const Point newest = points_.back();
  const double size = std::min(line->size_at(newest.time), newest.size);
  return Exhaustion{.seconds = std::max(0.0, (limit - size) / line->slope - (now - newest.time)),
                    .growth_per_second = line->slope,
                    .window_seconds = line->span};
}

void GrowthTrend::discount(double since, double per_second, double floor) {
  line_.reset();
  for (Point& point : points_) {
    if (point.time <= since) continue;
    point.size = std::max(point.size - per_second * (point.time - since), std::min(point.size, floor));
  }
}

// Of the two neighbours that lie closest for their age, the higher goes.
void GrowthTrend::forget_one() {
  const double now = points_.back().time;
  std::size_t closest = 1;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t first = 1; first + 2 < points_.size(); ++first) {
    const double before = points_[first - 1].time;
    const double gap = before < now ? (points_[first + 2].time - before) / (now - before) : 0;
    if (gap < least) {
      least = gap;
      closest = first;
    }
  }
  if (points_[closest].size <= points_[closest + 1].size) ++closest;
  points_.erase(points_.begin() + static_cast<std::ptrdiff_t>(closest));
}

}  // namespace jvmpulse
