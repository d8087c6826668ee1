#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

/// The lines of one G1 evacuation pause, gathered so far. JDK 8 and unified logs word them nearly alike.
struct G1Record : G1Details {
  /// The phase that the counts below it belong to: `Dirty Cards` and `Scanned Cards` have several.
  enum class Parent : std::uint8_t { kOther, kRememberedSets, kLogBuffers, kScan };

  struct RegionChange {
    std::int64_t before = 0;
    std::int64_t after = 0;
  };

  Parent parent = Parent::kOther;
  std::optional<Seconds> choose_regions;
  std::optional<Seconds> free_regions;
  std::optional<Seconds> free_young_regions;
  std::optional<Seconds> free_old_regions;
  std::optional<Seconds> stall;
  std::optional<std::int64_t> workers;
  std::optional<std::int64_t> copied_bytes;
  std::optional<std::int64_t> young_plab_bytes;
  std::optional<std::int64_t> old_plab_bytes;

  std::optional<RegionChange> survivors;
  std::optional<RegionChange> old;
  std::int64_t regions_in_use = 0;  ///< Of all kinds, before the pause.

  std::optional<Seconds> young_prediction;
  Seconds old_prediction{};
  bool old_prediction_lost = false;
  std::optional<Seconds> goal;
  bool evacuation_failed = false;

  /// Writes what was gathered into `pause`, whose kind must be set.
  void complete(GcPause& pause) const;
};

/// Adds a logged value to a total that stays absent until there is one.
void add_logged(std::optional<Seconds>& total, std::optional<Seconds> value);
void add_logged(std::optional<std::int64_t>& total, std::optional<std::int64_t> value);

}  // namespace jvmpulse
