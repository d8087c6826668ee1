#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "exporter/replay/formats/thinned_rows.h"
#include "exporter/replay/summary/log_digest.h"
#include "exporter/views/status/json_values.h"

namespace jvmpulse {

// A pause, stall, cycle or error; or the longest of a group, with the group's sums. What is unknown is NaN.
struct TimedRow {
  void absorb(const TimedRow& next);

  double at = 0;
  double seconds = 0;
  double total_seconds = 0;
  std::uint32_t count = 1;
  std::uint32_t label = 0;
};

struct PauseRow : TimedRow {
  void absorb(const PauseRow& next);

  double upper_seconds = 0;
  double allocated = 0;
  double promoted = 0;
  std::uint32_t failures = 0;
  std::array<double, kPausePhases.size()> phases{};
};

// The heap around one collection, or the extremes of a group.
struct HeapRow {
  void absorb(const HeapRow& next);

  double at = 0;
  double before = 0;
  double after = 0;
  double lowest_after = 0;
};

// What a report draws of one log, and works its figures out from once it is zoomed.
class ChartRows {
 public:
  static constexpr std::size_t kMaxRows = 250'000;

  explicit ChartRows(std::size_t limit = kMaxRows)
      : pauses_(limit), stalls_(limit), cycles_(limit), errors_(limit), heap_(limit) {}

  void add(const PlacedEvents& events, const LogDigest& digest, const Figures& figures);
  // Each series as columns of equal length, of which those that would say nothing are left out.
  StatusJson json() const;

 private:
  std::uint32_t label_of(std::string_view kind, std::string cause = "");

  std::map<std::pair<std::string_view, std::string>, std::uint32_t> labels_;
  ThinnedRows<PauseRow> pauses_;
  ThinnedRows<TimedRow> stalls_;
  ThinnedRows<TimedRow> cycles_;
  ThinnedRows<TimedRow> errors_;
  ThinnedRows<HeapRow> heap_;
};

}  // namespace jvmpulse
