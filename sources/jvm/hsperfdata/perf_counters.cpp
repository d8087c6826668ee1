#include "sources/jvm/hsperfdata/perf_counters.h"

#include <fmt/core.h>

#include <utility>

namespace jvmpulse {

PerfCounters::Layout::Layout(const PerfIndex& index)
    : header(index.header),
      outline(index.outline),
      stats(index),
      gc(index),
      creation(index.slot("sun.rt.createVmBeginTime")),
      safepoints(index.slot("sun.rt.safepoints")) {}

Result<JvmStats> PerfCounters::read(std::string_view bytes, std::chrono::nanoseconds now) {
  if (auto problem = check_layout(bytes)) return std::move(*problem);
  JvmStats stats = layout_->stats.read(bytes);
  if (created_ > 0)
    stats.started_at = std::chrono::duration<double, std::milli>(static_cast<double>(*created_));
  const GcCounters counters = layout_->gc.read(bytes);
  stats.current_cause = counters.cause;
  stats.last_cause = counters.last_cause;
  if (PauseInference::can_tell(counters, stats)) {
    inference_.advance(counters, stats, pauses_ ? *pauses_ : pauses_.emplace());
    stats.in_pause_for = time_in_pause(counters, now);
  } else if (const auto& cycles = counters.collectors[GcCounters::kFull]; cycles && stats.started_at) {
    stats.cycle_ended_at = *stats.started_at + cycles->last_exit;
  }
  return stats;
}

std::optional<std::vector<CountedPause>> PerfCounters::take_pauses() {
  return std::exchange(pauses_, std::nullopt);
}

std::optional<Problem> PerfCounters::check_layout(std::string_view bytes) {
  const auto header = parse_perf_header(bytes);
  if (!header) return header.problem();
  if (header->used > bytes.size()) return Problem{Reason::kMalformed, "shorter than its header says"};
  const bool has_changed = !layout_ || *header != layout_->header;
  // The bytes of a new entry may arrive in any order. So a layout is read once more before it is kept.
  if (std::exchange(layout_is_new_, has_changed) || has_changed) {
    const auto index = PerfIndex::parse(bytes);
    // The JVM counts a new entry before it fills it in. The old layout serves until then.
    if (!index && !layout_) return index.problem();
    if (index) layout_.emplace(*index);
  }
  if (const auto at = layout_->outline.first_damage(bytes)) {
    return Problem{Reason::kMalformed, fmt::format("the entry at byte {} was overwritten", *at)};
  }
  const auto created = layout_->creation.read(bytes);
  if (created_.value_or(0) == 0) created_ = created;
  if (created != created_) return Problem{Reason::kPerfDataTaken, "overwritten by another JVM"};
  return std::nullopt;
}

std::optional<Seconds> PerfCounters::time_in_pause(const GcCounters& counters, std::chrono::nanoseconds now) {
  for (const auto& collector : counters.collectors) {
    if (!collector || !collector->in_pause()) continue;
    if (std::exchange(running_pause_entry_, collector->last_entry) != collector->last_entry)
      running_pause_seen_at_ = now;
    return now - running_pause_seen_at_;
  }
  return std::nullopt;
}

}  // namespace jvmpulse
