#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace jvmpulse {

using Seconds = std::chrono::duration<double>;

/// What a log tells of one G1 evacuation pause; how much depends on the JDK and on the `-Xlog` selection.
/// Optional evacuation rounds are included throughout.
struct G1Details {
  /// JDK 8 and 11 have no merge phase: Update RS both reads and scans the pending cards.
  bool updates_remembered_sets = false;

  // Top-level phases, in wall time. Together they are the pause, less the writing of the log.
  std::optional<Seconds> pre_evacuate;
  std::optional<Seconds> merge_heap_roots;
  std::optional<Seconds> evacuate;
  std::optional<Seconds> post_evacuate;
  std::optional<Seconds> other;

  // Parallel work, as the mean over the workers.
  std::optional<Seconds> root_scan;   ///< Thread stacks and other roots outside the heap.
  std::optional<Seconds> card_merge;  ///< JDK 8 and 11: Update RS.
  std::optional<Seconds> card_scan;   ///< JDK 8 and 11: Scan RS.
  std::optional<Seconds> object_copy;
  std::optional<Seconds> termination;

  std::optional<Seconds> worker_total;    ///< Summed over the workers, Termination included.
  std::optional<Seconds> young_overhead;  ///< Choosing and freeing the young regions.
  std::optional<Seconds> old_overhead;    ///< Freeing the old regions.

  // Counts, summed over the workers.
  std::optional<std::int64_t> pending_cards;  ///< Awaiting refinement as the pause began.
  std::optional<std::int64_t>
      logged_cards;  ///< From the log buffers and the hot-card cache; JDK 26: pending.
  std::optional<std::int64_t> merged_cards;  ///< Merged from remembered sets; JDK 11: claimed cards.
  std::optional<std::int64_t> scanned_cards;
  std::optional<std::int64_t> found_roots;     ///< Scanned slots that point into the collection set; JDK 21+.
  std::optional<std::int64_t> slots_per_card;  ///< Known once the log's header was seen.
  std::optional<std::int64_t> buffered_cards;  ///< The JVM's own prediction of cards in thread buffers.

  // The collection set.
  std::optional<std::int64_t> eden_regions;
  std::optional<std::int64_t> survivor_regions;
  std::optional<std::int64_t> old_regions;
  std::optional<std::int64_t> region_bytes;  ///< Known once the log's header was seen.

  /// Survivors plus the growth of the old generation: a rough stand-in where copied bytes are not logged.
  std::optional<std::int64_t> surviving_bytes;

  // Refinement by all threads since the previous evacuation.
  std::optional<std::int64_t> refined_cards;
  std::optional<Seconds> refine_time;
  std::optional<std::int64_t> dirtied_cards;
};

}  // namespace jvmpulse
