#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "exporter/replay/summary/duration_spread.h"
#include "exporter/replay/summary/heap_rise.h"
#include "exporter/replay/summary/placed_events.h"
#include "exporter/replay/time_window.h"

namespace jvmpulse {

struct CauseTotal {
  PauseKind kind = PauseKind::kOther;
  std::string cause;  // empty if the log gives none
  std::uint64_t count = 0;
  double seconds = 0;
  double longest = 0;
};

struct WorstPause {
  GcPause pause;
  double at = 0;
  Seconds whole{};  // more than its duration if it reaches past the window
};

// What a summary needs of a whole log, in memory that does not grow with its length. Sizes are in bytes.
class LogDigest {
 public:
  static constexpr std::size_t kWorstKept = 10;
  static constexpr std::size_t kMaxCauses = 64;

  // Where the window cuts through the next tick.
  void expect(const WindowCuts& cuts) { cuts_ = cuts; }
  // Returns the tick's events in their places, for those who draw them.
  PlacedEvents add(const GcLogBatch& batch, const Figures& figures);

  // The cause under which this pause is counted: "other" once there are too many.
  std::string counted_cause(const GcPause& pause) const;
  // Those that took the most time first.
  std::vector<CauseTotal> causes() const;
  // The share of time outside pauses.
  std::optional<double> throughput() const;
  std::optional<double> per_second(std::optional<double> total) const;

  LogAxis axis;
  DurationSpread pauses;
  std::map<PauseKind, DurationSpread> kinds;
  std::vector<WorstPause> worst;
  std::array<std::optional<double>, kPausePhases.size()> phase_seconds;
  std::uint64_t evacuation_failures = 0;
  DurationSpread stalls;
  std::uint64_t cycles = 0;
  std::optional<double> cycle_seconds;
  std::optional<OutOfMemory> first_out_of_memory;
  std::optional<double> allocated;
  std::optional<double> promoted;
  std::optional<double> peak_before;
  std::optional<double> peak_after;
  std::optional<double> last_after;
  HeapRiseFinder heap_rise;
  std::optional<WindowCuts::Pause> longest_cut;  // of the pauses that reach past the window

 private:
  void add_pause(const StreamedPause& streamed, double at);

  std::map<std::pair<PauseKind, std::string>, CauseTotal> causes_;
  WindowCuts cuts_;
  bool has_edges_ = false;
};

}  // namespace jvmpulse
