#include "collectors/gc/copy_scan/copy_scan_inputs.h"

#include <algorithm>

namespace jvmpulse {
namespace {

std::optional<double> available_worker_seconds(const GcPause& pause) {
  if (!pause.workers || !pause.parallel_time) return std::nullopt;
  return *pause.workers * pause.parallel_time->count();
}

// Once the log's header has rotated away, go by the JVM's default: references are compressed below 32 GB.
std::int64_t g1_slots_per_card(const GcPause& pause) {
  constexpr std::int64_t kCompressedHeapLimit = std::int64_t{32} << 30;
  const bool wide = pause.heap && pause.heap->capacity >= kCompressedHeapLimit;
  return pause.g1->slots_per_card.value_or(wide ? 64 : 128);
}

std::optional<double> g1_collection_set_bytes(const GcPause& pause) {
  const G1Details& g1 = *pause.g1;
  if (g1.region_bytes && g1.eden_regions && g1.survivor_regions && g1.old_regions) {
    const std::int64_t regions = *g1.eden_regions + *g1.survivor_regions + *g1.old_regions;
    return static_cast<double>(regions) * static_cast<double>(*g1.region_bytes);
  }
  // All that was in it was either copied or freed.
  if (!pause.heap || !pause.copied_bytes || pause.evacuation_failed) return std::nullopt;
  return *pause.copied_bytes + std::max<std::int64_t>(0, pause.heap->before - pause.heap->after);
}

std::optional<double> g1_copy_ratio(const GcPause& pause) {
  const G1Details& g1 = *pause.g1;
  if (!g1.found_roots) return bounded_share(pause.copied_bytes, g1_collection_set_bytes(pause));
  const auto cards = static_cast<double>(g1.scanned_cards.value_or(0));
  return bounded_share(g1.found_roots, cards * static_cast<double>(g1_slots_per_card(pause)));
}

}  // namespace

CopyScanSummary summarize_tgc(const ScavengeHistory& scavenge) {
  CopyScanSummary summary{.factor = scavenge.factor};
  ScavengeSlice sum;
  for (const ScavengeSlice& slice : scavenge.slices) {
    if (slice.updates == 0) continue;
    sum.idle += slice.idle * slice.updates;
    sum.active += slice.active * slice.updates;
    sum.copied += slice.copied;
    sum.scanned += slice.scanned;
    sum.updates += slice.updates;
    summary.lowest_factor = std::min(slice.factor, summary.lowest_factor.value_or(1.0));
  }
  if (sum.updates == 0) return {};
  summary.workers = sum.active / sum.updates;
  summary.ratio = bounded_share(sum.copied, sum.scanned);
  summary.running = bounded_share(sum.active - sum.idle, sum.active);
  return summary;
}

CopyScanSummary summarize_verbose_gc(const GcPause& pause) {
  const auto available = available_worker_seconds(pause);
  if (!available || !pause.stall) return {};
  return {.workers = pause.workers, .running = bounded_share(*available - pause.stall->count(), available)};
}

CopyScanSummary summarize_g1(const GcPause& pause) {
  CopyScanSummary summary{.workers = pause.workers, .ratio = g1_copy_ratio(pause)};
  if (pause.g1->worker_total && pause.stall) {
    // Against the whole phase, so that a worker that starts late counts as idle too.
    const Seconds busy = *pause.g1->worker_total - *pause.stall;
    summary.running = bounded_share(busy.count(), available_worker_seconds(pause));
  }
  // Not the engine's rounding to whole threads: on one sample it would charge a thread for any stall at all.
  if (summary.ratio && summary.running) summary.factor = *summary.ratio * *summary.running;
  return summary;
}

}  // namespace jvmpulse
