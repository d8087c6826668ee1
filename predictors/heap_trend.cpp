#include "heap_trend.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

namespace jvmpulse {
namespace {

constexpr std::size_t kTrendSlices = 5;
constexpr double kShortestTrend = 5;
constexpr double kTrendWindowStep = 0.85;
// Shares of the line's rise. It takes more to refute a line than to keep it from being drawn, or growth that
// slows a little would switch it off and on.
constexpr double kGoodFit = 0.04;
constexpr double kWorstFit = 0.1;
constexpr double kRefutingShortfall = 0.2;
// The line is followed for at most four times its window, and never for a wobble in a nearly full heap.
constexpr double kLeastRiseOfRoom = 0.25;
constexpr double kLeastRiseOfLimit = 0.05;

using SliceLows = std::array<HeapTrend::Point, kTrendSlices>;

std::optional<SliceLows> lowest_of_slices(std::span<const HeapTrend::Point> points, double start,
                                          double span) {
  constexpr double kEmpty = std::numeric_limits<double>::infinity();
  SliceLows lows;
  lows.fill({.size = kEmpty});
  for (const HeapTrend::Point& point : points) {
    const auto slice = static_cast<std::size_t>((point.time - start) / span * kTrendSlices);
    HeapTrend::Point& low = lows[std::min(slice, kTrendSlices - 1)];
    if (point.size < low.size) low = point;
  }
  if (std::ranges::find(lows, kEmpty, &HeapTrend::Point::size) != lows.end()) return std::nullopt;
  return lows;
}

HeapTrend::Line least_squares_line(const SliceLows& lows, double end, double span) {
  HeapTrend::Point mean;
  for (const HeapTrend::Point& low : lows) {
    mean.time += low.time / kTrendSlices;
    mean.size += low.size / kTrendSlices;
  }
  double covariance = 0;
  double variance = 0;
  for (const HeapTrend::Point& low : lows) {
    covariance += (low.time - mean.time) * (low.size - mean.size);
    variance += (low.time - mean.time) * (low.time - mean.time);
  }
  const double slope = covariance / variance;
  return {.end = {end, mean.size + slope * (end - mean.time)}, .slope = slope, .span = span};
}

// As a share of the line's rise; negative for a point above it.
double shortfall(const HeapTrend::Line& line, const HeapTrend::Point& point) {
  return (line.size_at(point.time) - point.size) / line.rise();
}

struct TrendFit {
  HeapTrend::Line line;
  double misfit;  // The farthest that a point lies below the line, or a slice's lowest above it.
};

std::optional<TrendFit> fit_growth(std::span<const HeapTrend::Point> points, double span, double limit) {
  const double end = points.back().time;
  const std::span window(std::ranges::lower_bound(points, end - span, {}, &HeapTrend::Point::time),
                         points.end());
  const auto lows = lowest_of_slices(window, end - span, span);
  if (!lows) return std::nullopt;
  const HeapTrend::Line line = least_squares_line(*lows, end, span);
  const double least_rise = std::max(kLeastRiseOfLimit * limit, kLeastRiseOfRoom * (limit - line.end.size));
  if (line.rise() < least_rise) return std::nullopt;

  double misfit = 0;
  for (const HeapTrend::Point& point : window) misfit = std::max(misfit, shortfall(line, point));
  for (const HeapTrend::Point& low : *lows) misfit = std::max(misfit, -shortfall(line, low));
  return TrendFit{line, misfit};
}

}  // namespace

void HeapTrend::observe(Point point) {
  if (!points_.empty()) point.time = std::max(point.time, points_.back().time);
  if (line_ && shortfall(*line_, point) > kRefutingShortfall) line_.reset();
  points_.push_back(point);
  if (points_.size() > kMaxPoints) forget_one();
}

// The longest window that fits well wins, else the best fit. Without any, an earlier line stands until it is
// refuted.
void HeapTrend::note_old_collection(double limit) {
  if (points_.empty() || limit <= 0) return;
  double least_misfit = kWorstFit;
  double span = points_.back().time - points_.front().time;
  while (span >= kShortestTrend && least_misfit > kGoodFit) {
    if (const auto fit = fit_growth(points_, span, limit); fit && fit->misfit < least_misfit) {
      line_ = fit->line;
      least_misfit = fit->misfit;
    }
    span *= kTrendWindowStep;
  }
}

std::optional<HeapTrend::Line> HeapTrend::growth(double now) const {
  // Each slice had a collection, so two slices without one mean that the application has changed its ways.
  if (line_ && now - points_.back().time > 2 * line_->span / kTrendSlices) return std::nullopt;
  return line_;
}

// Of the two neighbours that lie closest for their age, the higher goes.
void HeapTrend::forget_one() {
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
