#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "sources/jvm/gc_kind.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

/// The generations of Serial, Parallel and CMS around one collection.
struct GenerationChanges {
  std::optional<HeapChange> young;
  std::optional<HeapChange> old;

  /// The collector whose young generation's name begins `text`.
  static GcKind collector_of_young(std::string_view text) {
    if (text.starts_with("DefNew")) return GcKind::kSerial;
    if (text.starts_with("PSYoungGen")) return GcKind::kParallel;
    return text.starts_with("ParNew") || text.starts_with("ASParNew") ? GcKind::kCms : GcKind::kUnknown;
  }

  static bool names_old(std::string_view text) {
    if (text.starts_with("ASCMS")) text.remove_prefix(2);  // CMS under -XX:+UseAdaptiveSizePolicy
    return text.starts_with("Tenured") || text.starts_with("ParOldGen") || text.starts_with("PSOldGen") ||
           (text.starts_with("CMS") && !text.starts_with("CMS-") && !text.starts_with("CMS Perm"));
  }

  /// Works out what a young collection moved. Where the old generation is not printed, it is the rest of the
  /// heap.
  void complete(GcPause& pause) const {
    if (pause.kind != PauseKind::kYoung || pause.evacuation_failed || !young || !pause.heap) return;
    const auto growth = [](const HeapChange& space) { return space.after - space.before; };
    const std::int64_t promoted = old ? growth(*old) : growth(*pause.heap) - growth(*young);
    pause.promoted_bytes = std::max<std::int64_t>(0, promoted);
    pause.copied_bytes = *pause.promoted_bytes + young->after;
  }
};

}  // namespace jvmpulse
