#include "collectors/heap/heap_history.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace jvmpulse {
namespace {

constexpr std::size_t kFloorsOfAClimb = 3;

}  // namespace

void HeapHistory::observe(GrowthTrend::Point after, bool ends_old_collection, std::optional<double> limit) {
  if (!newest) began = after.time;
  newest = after;
  forecast.observe(after, ends_old_collection, limit.value_or(0));
  peak = std::max(peak, after.size);
  if (!ends_old_collection) return;
  const double cycle = after.time - (after_old ? after_old->time : began);
  // One collection often takes two attempts, of which the second finds nothing.
  if (cycle >= 1) garbage_per_second = (peak - after.size) / cycle;
  after_old = after;
  peak = after.size;
  constexpr double kLeastSecondsApart = 30;
  if (floors.size() > 1 && after.size < floors[floors.size() - 2].size) floors.clear();
  if (floors.empty() || after.time - floors.back().time >= kLeastSecondsApart) floors.push_back(after);
  if (floors.size() > kFloorsOfAClimb) floors.erase(floors.begin());
  survived.reset();
  if (const auto left = forecast.suspected(limit.value_or(0), after.time))
    survived = {after, left->growth_per_second, left->window_seconds};
}

std::optional<Exhaustion> HeapHistory::confirmed(double limit, double now) const {
  if (auto steady = forecast.confirmed(limit, now)) return steady;
  // Under much garbage the troughs are too few for a line.
  if (!survived || !forecast.suspected(limit, now)) return climb(limit, now);
  const double size = std::min(survived->size_at(now), newest->size);
  return Exhaustion{std::max(0.0, limit - size) / survived->slope, survived->slope, survived->span};
}

std::optional<Exhaustion> HeapHistory::climb(double limit, double now) const {
  if (floors.size() != kFloorsOfAClimb || !newest) return std::nullopt;
  const GrowthTrend::Evidence evidence{.least_rise_of_limit = 0.1, .least_pace_kept = 0.7};
  const auto pace = [&](std::size_t from, std::size_t to) {
    return (floors[to].size - floors[from].size) / (floors[to].time - floors[from].time);
  };
  const GrowthTrend::Line line{floors[2], pace(0, 2), floors[2].time - floors[0].time};
  const bool is_steady =
      std::min(pace(0, 1), pace(1, 2)) >= evidence.least_pace_kept * std::max(pace(0, 1), pace(1, 2));
  const double least_rise =
      std::max(evidence.least_rise_of_limit * limit, evidence.least_rise_of_room * (limit - line.end.size));
  if (!is_steady || line.rise() < least_rise || now - line.end.time > line.span) return std::nullopt;
  const double size = std::min(line.size_at(newest->time), newest->size) + line.slope * (now - newest->time);
  return Exhaustion{std::max(0.0, limit - size) / line.slope, line.slope, line.span};
}

double HeapHistory::live() const {
  // The garbage of the young collection that set off the old one was never seen.
  constexpr double kMarginForGarbage = 1.5;
  if (!newest || !after_old) return 0;
  const double garbage = kMarginForGarbage * garbage_per_second * (newest->time - after_old->time);
  return std::min(newest->size, std::max(after_old->size, newest->size - garbage));
}

void HistoryByPauses::learn(const StreamedPause& streamed, std::optional<double> limit, Marking marking) {
  // Far above the 45% at which G1 marks over and over.
  constexpr double kSurelyMarked = 0.7;
  const GcPause& pause = streamed.pause;
  allocated_ += streamed.step.allocated_bytes.value_or(0);
  const bool old = ends_old_collection(pause, marking);
  if (pause.kind == PauseKind::kInitialMark && streamed.step.end) {
    if (cycle_began_) cycle_interval_ = *streamed.step.end - *cycle_began_;
    cycle_began_ = streamed.step.end;
  }
  if (!streamed.step.end || !pause.heap || !(ends_collection(pause.kind) || pause.heap_includes_old)) return;
  // A collection straight after another says nothing of the room between two.
  if (allocated_ > 0)
    room_ = static_cast<double>(std::exchange(allocated_, 0)) / static_cast<double>(streamed.count);
  const auto after = static_cast<double>(pause.heap->after);
  const bool marked = marking == Marking::kUnseen && limit && after > kSurelyMarked * *limit;
  course_.observe({*streamed.step.end, after}, old || marked, limit);
}

// G1 spreads a collection of old objects over many pauses: marking ends with a cleanup, one more young pause
// follows, and then as many mixed ones as are worth it, maybe none.
bool HistoryByPauses::ends_old_collection(const GcPause& pause, Marking marking) {
  const bool named = marking == Marking::kNamed;
  const bool cleanup = pause.kind == (named ? PauseKind::kCleanup : PauseKind::kConcurrent);
  const bool mixed =
      named ? pause.kind == PauseKind::kMixed : pause.kind == PauseKind::kYoung && pause.heap_includes_old;
  if (cleanup || mixed) {
    young_pauses_left_ = cleanup ? 2 : 1;
    return false;
  }
  if (pause.heap_includes_old) young_pauses_left_ = 0;
  return pause.heap_includes_old ||
         (pause.kind == PauseKind::kYoung && young_pauses_left_ > 0 && --young_pauses_left_ == 0);
}

void HistoryByTicks::learn(const JvmStats& stats, double now, Seconds wall_time,
                           std::optional<double> limit) {
  if (!stats.heap) return;
  const double used = stats.heap->used;
  const auto before = std::exchange(previous_, {{now, used}}).value_or(GrowthTrend::Point{now, 0});
  // ZGC refreshes its use only in a cycle.
  if (stats.gc == GcKind::kZgc) {
    if (std::islessgreater(used, before.size)) course_.observe({now, used}, true, limit);
    return;
  }
  // Shenandoah's is always fresh, so a fall shows a cycle, and includes what was allocated after it.
  const double tick = now - before.time;
  const double since_cycle = (wall_time - stats.cycle_ended_at.value_or(wall_time)).count();
  if (used < before.size) {
    const double age = std::clamp(since_cycle, 0.0, tick);
    course_.observe({now - age, std::max(0.0, used - bytes_a_second_ * age)}, true, limit);
  } else if (tick > 0 && since_cycle >= tick && used >= before.size) {
    bytes_a_second_ = (used - before.size) / tick;
  }
}

void HistoryOfOldGeneration::learn(const JvmStats& stats, double now, double whole,
                                   std::optional<double> limit) {
  constexpr double kPausesOfAMajorCycle = 5;
  const auto old = std::ranges::find(stats.pools, "old", &HeapPool::name);
  double pauses = 0;
  double major_pauses = 0;
  for (const CollectionTotals& totals : stats.collections) {
    pauses += totals.count;
    if (totals.kind == "concurrent") major_pauses = totals.count;
  }
  // The use is published only in pauses, and a cycle frees memory after its last. So the next cycle shows it.
  if (old == stats.pools.end() || std::isnan(old->use.used) || pauses <= pauses_) return;
  pauses_ = pauses;
  course_.observe({now, old->use.used}, has_had_major_, limit);
  has_had_major_ = major_pauses_ && major_pauses - *major_pauses_ >= kPausesOfAMajorCycle;
  if (has_had_major_ || !major_pauses_) major_pauses_ = major_pauses;

  if (!limit) return;
  constexpr double kLeastShareOfPace = 0.6;
  whole_.add({now, whole}, *limit - whole, *limit);
  const auto growth = course_.confirmed(*limit, now);
  whole_grew_too_ = growth && (whole_grew_too_ || whole_.slope_since(now - growth->window_seconds / 2) >=
                                                      kLeastShareOfPace * growth->growth_per_second);
}

std::optional<Exhaustion> HistoryOfOldGeneration::confirmed(double limit, double now) const {
  constexpr double kLongRest = 10;
  if (!whole_grew_too_ || whole_.is_empty()) return std::nullopt;
  // A program that makes little garbage has few cycles, and to have none is no sign that its growth has
  // ended.
  const GrowthTrend::Point& last = whole_.newest();
  auto growth = course_.confirmed(limit, last.time);
  if (!growth || now - last.time > 2 * growth->window_seconds) return std::nullopt;
  // Much of what it leaks is then still young.
  if (last.time - whole_.time_before(1) >= kLongRest)
    growth->seconds = std::min(growth->seconds, (limit - last.size) / growth->growth_per_second);
  growth->seconds = std::max(0.0, growth->seconds - (now - last.time));
  return growth;
}

}  // namespace jvmpulse
