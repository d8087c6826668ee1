#include "sources/jvm/gclog/g1/g1_record.h"

#include <algorithm>

#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

// Only `gc+phases=trace` times young and old regions apart; otherwise they share the time by their numbers.
void split_region_overhead(const G1Record& record, G1Details& details) {
  if (!record.choose_regions) return;
  if (record.free_young_regions) {
    details.young_overhead = *record.choose_regions + *record.free_young_regions;
    details.old_overhead = record.free_old_regions.value_or(Seconds{});
    return;
  }
  if (!record.free_regions || !details.eden_regions || !details.old_regions) return;
  const auto old = static_cast<double>(*details.old_regions);
  const auto young = static_cast<double>(*details.eden_regions + details.survivor_regions.value_or(0));
  const Seconds old_share = *record.free_regions * (old / std::max(1.0, old + young));
  details.young_overhead = *record.choose_regions + *record.free_regions - old_share;
  details.old_overhead = old_share;
}

// Old regions that a mixed pause frees hide the growth, and its copies of old objects are no promotion.
void count_promotion(const G1Record& record, G1Details& details, GcPause& pause) {
  if (pause.kind != PauseKind::kYoung || pause.evacuation_failed) return;
  if (record.old && record.survivors && record.region_bytes) {
    const auto in_bytes = [&](std::int64_t regions) {
      return bounded_count(static_cast<double>(regions) * static_cast<double>(*record.region_bytes));
    };
    pause.promoted_bytes = in_bytes(record.old->after - record.old->before);
    details.surviving_bytes = *pause.promoted_bytes + in_bytes(record.survivors->after);
  }
  if (record.old_plab_bytes) pause.promoted_bytes = record.old_plab_bytes;
}

}  // namespace

void G1Record::complete(GcPause& pause) const {
  G1Details& details = pause.g1.emplace(static_cast<const G1Details&>(*this));
  pause.evacuation_failed |= evacuation_failed;
  if (pause.kind == PauseKind::kYoung && !old_regions) details.old_regions = 0;
  split_region_overhead(*this, details);
  count_promotion(*this, details, pause);

  pause.copied_bytes = copied_bytes;
  if (!copied_bytes && young_plab_bytes && old_plab_bytes)
    pause.copied_bytes = *young_plab_bytes + *old_plab_bytes;
  if (workers) pause.workers = static_cast<int>(std::min<std::int64_t>(*workers, 1 << 20));
  pause.stall = stall;
  pause.parallel_time = evacuate;
  pause.pause_goal = goal;
  if (young_prediction && !old_prediction_lost) pause.jvm_prediction = *young_prediction + old_prediction;
}

void add_logged(std::optional<Seconds>& total, std::optional<Seconds> value) {
  if (value) total = total.value_or(Seconds{}) + *value;
}

void add_logged(std::optional<std::int64_t>& total, std::optional<std::int64_t> value) {
  if (value) total = bounded_count(static_cast<double>(total.value_or(0) + *value));
}

}  // namespace jvmpulse
