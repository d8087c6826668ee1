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

// Every pause in a few bytes, so that the figures of a range stay exact where rows stand for groups.
class PauseList {
 public:
  static constexpr std::size_t kMaxPauses = 3'000'000;

  void add(const TimedRow& pause);
  // Three numbers for each: the milliseconds from the end of the one before to its own, its length in
  // milliseconds, and its label. Empty past the limit.
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::size_t count_ = 0;
  double last_end_ = 0;  // in whole microseconds, so that no error adds up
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
  // As PauseList has them; empty if the rows do.
  std::string_view every_pause() const {
    return pauses_.group_size() > 1 ? every_pause_.text() : std::string_view();
  }

 private:
  std::uint32_t label_of(std::string_view kind, std::string cause = "");

  std::map<std::pair<std::string_view, std::string>, std::uint32_t> labels_;
  ThinnedRows<PauseRow> pauses_;
  PauseList every_pause_;
  ThinnedRows<TimedRow> stalls_;
  ThinnedRows<TimedRow> cycles_;
  ThinnedRows<TimedRow> errors_;
  ThinnedRows<HeapRow> heap_;
};

}  // namespace jvmpulse
