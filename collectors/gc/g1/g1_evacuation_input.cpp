#include "collectors/gc/g1/g1_evacuation_input.h"

namespace jvmpulse {
namespace {

std::optional<double> milliseconds_of(std::optional<Seconds> time) {
  return time ? std::optional(time->count() * 1000) : std::nullopt;
}

}  // namespace

G1Evacuation evacuation_of(const GcPause& pause) {
  const G1Details& g1 = *pause.g1;
  G1Evacuation input{.phase = pause.kind == PauseKind::kMixed ? Phase::kMixed : Phase::kYoung,
                     .failed = pause.evacuation_failed,
                     .merge_ms = milliseconds_of(g1.card_merge),
                     .scan_ms = milliseconds_of(g1.card_scan),
                     .copy_ms = milliseconds_of(g1.object_copy),
                     .young_overhead_ms = milliseconds_of(g1.young_overhead),
                     .old_overhead_ms = milliseconds_of(g1.old_overhead),
                     .cards_logged = g1.logged_cards,
                     .remset_merged_cards = g1.merged_cards,
                     .scanned_cards = g1.scanned_cards,
                     .bytes_moved = pause.copied_bytes,
                     .card_backlog = g1.pending_cards,
                     .remset_cards = g1.merged_cards,
                     .eden_regions = g1.eden_regions,
                     .old_regions = g1.old_regions,
                     .cards_refined = g1.refined_cards,
                     .refine_ms = milliseconds_of(g1.refine_time),
                     .cards_dirtied = g1.dirtied_cards};
  if (g1.eden_regions && g1.survivor_regions) {
    input.young_regions = static_cast<double>(*g1.eden_regions + *g1.survivor_regions);
  }
  if (g1.evacuate && g1.other) {
    const Seconds parallel = *g1.evacuate + g1.merge_heap_roots.value_or(Seconds{});
    input.parallel_ms = milliseconds_of(parallel);
    input.phases_ms = milliseconds_of(parallel + g1.pre_evacuate.value_or(Seconds{}) +
                                      g1.post_evacuate.value_or(Seconds{}) + *g1.other);
  }
  return input;
}

}  // namespace jvmpulse
