#include "collectors/heap/growth_signs.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmpulse {

double step_of_growth(double used, double limit) { return std::max(0.04 * (limit - used), 0.01 * limit); }

std::array<std::optional<GrowthSigns::Level>, GrowthSigns::kMarkCount> GrowthSigns::levels_of(
    const Figures& figures) {
  const auto level_of = [&](Resource resource) -> std::optional<Level> {
    const ResourceOutlook* outlook = figures.resources.find(resource);
    if (outlook == nullptr) return std::nullopt;
    return Level{outlook->used, outlook->limit};
  };
  const HeapOutlookFigures& heap = figures.heap_outlook;
  std::optional<Level> floor;
  if (heap.after_old_collection && heap.limit) floor = {*heap.after_old_collection, *heap.limit};
  return {floor, level_of(Resource::kMetaspace), level_of(Resource::kClassSpace),
          level_of(Resource::kDirectMemory)};
}

void GrowthSigns::observe(const Figures& figures, double now) {
  const HeapOutlookFigures& heap = figures.heap_outlook;
  if (!since_) since_ = observed_at_ = now;
  if (!heap.limit) return;
  const auto& traced = figures.leaks.traced;
  step_ = step_of_growth(traced ? traced->bytes : heap.after_collection.value_or(0), *heap.limit);
  if (figures.pause_stream) observe_rest(figures.pause_stream->pauses, *heap.limit, now);
  if (heap.after_collection) observe_collections(*heap.after_collection, *heap.limit, now);
  observed_at_ = now;

  if (!used_at_trace_) used_at_trace_ = figures.heap.used;
  uncollected_ = has_collected_ ? 0 : figures.heap.used.value_or(0) - used_at_trace_.value_or(0);
  // Of a heap that was never traced, all that lies in eden is unknown.
  if (has_collected_ && !figures.leaks.trace)
    uncollected_ = figures.heap.used.value_or(0) - after_.value_or(0);

  is_above_mark_ = false;
  const auto levels = levels_of(figures);
  for (std::size_t index = 0; index < kMarkCount; ++index) {
    if (!levels[index]) continue;
    std::optional<double>& mark = marks_[index];
    if (!mark) mark = levels[index]->used;
    is_above_mark_ =
        is_above_mark_ || levels[index]->used >= *mark + step_of_growth(*mark, levels[index]->limit);
  }
}

// A whole cycle of old collections fits into a rest. So its pauses count too, as far apart as beats are.
void GrowthSigns::observe_rest(std::span<const StreamedPause> pauses, double limit, double now) {
  if (pauses.empty() || !pauses.back().step.end) return;
  for (const StreamedPause& streamed : pauses) {
    const GcPause& pause = streamed.pause;
    if (streamed.from_backlog || !streamed.step.end || !pause.heap || !ends_collection(pause.kind)) continue;
    const double at = now - (*pauses.back().step.end - *streamed.step.end);
    if (at < observed_at_ + 1 || at > now - 0.5) continue;
    observe_collections(static_cast<double>(pause.heap->after), limit, at);
    observed_at_ = at;
  }
}

void GrowthSigns::observe_collections(double after, double limit, double now) {
  // A service promotes more by day than by night.
  constexpr double kMarginForGarbage = 1.3;
  constexpr double kWobbleOfSurvivors = 0.02;
  if (!after_) after_ = lowest_ = after;
  const double rise = after - *after_;
  has_collected_ = has_collected_ || std::islessgreater(rise, 0.0);
  if (rise < -kWobbleOfSurvivors * limit) {
    promoted_before_ = promoted();
    lowest_ = after;
  }
  lowest_ = std::min(lowest_, after);
  after_ = after;
  if (rise > 0) last_rise_ = rise;
  // There is no more garbage than is promoted, so the rate of a busy spell does not hide a later leak.
  if (const double elapsed = now - since_.value_or(now); elapsed > 0)
    garbage_per_second_ = std::min(garbage_per_second_, (promoted() + std::max(last_rise_, step_)) / elapsed);
  // Garbage comes all the time and is seen at a collection, so it may be ahead by one, but not by more.
  const double garbage = kMarginForGarbage * garbage_per_second_ * (now - observed_at_);
  unexplained_ = std::max(-last_rise_, unexplained_ + rise - garbage);
}

void GrowthSigns::note_trace(const Figures& figures, double now, std::optional<double> gained) {
  constexpr double kGarbageRateKept = 0.7;
  const double elapsed = now - since_.value_or(now);
  if (gained && elapsed > 0 && has_collected_) {
    garbage_per_second_ =
        std::max((promoted() - std::max(0.0, *gained)) / elapsed, kGarbageRateKept * garbage_per_second_);
  }
  since_ = now;
  lowest_ = after_.value_or(0);
  promoted_before_ = unexplained_ = uncollected_ = 0;
  has_collected_ = is_above_mark_ = false;
  used_at_trace_ = figures.heap.used;
  const auto levels = levels_of(figures);
  for (std::size_t index = 0; index < kMarkCount; ++index) {
    if (levels[index]) marks_[index] = std::max(marks_[index].value_or(0), levels[index]->used);
  }
}

}  // namespace jvmpulse
