#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engines/copy_scan_summary.h"
#include "model/pause_stream.h"
#include "predictors/forecaster.h"
#include "sources/jvm/gclog/gc_events.h"
#include "sources/jvm/gclog/gc_log_batch.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

// A pause that was read in this tick, beside the forecasts that had been made before it was seen.
struct ReportedPause {
  PauseKind kind = PauseKind::kOther;
  bool evacuation_failed = false;
  bool follows_restart = false;
  bool from_backlog = false;  // It may have ended long before this tick.
  std::string cause;          // Printable and short.
  Seconds duration{};
  std::uint64_t count = 1;  // Above 1, so many are known only as a group, and `duration` is their mean.
  std::optional<Seconds> end_uptime;
  std::optional<Seconds> end_time;
  std::optional<std::int64_t> heap_after;
  Forecast forecast;  // For the next pause of this kind, in seconds.
};

struct PausesOfKind {
  PauseKind kind = PauseKind::kOther;
  std::uint64_t count = 0;
  double seconds = 0;
};

// Totals are since the first pause that was seen. Sizes are in bytes.
struct PauseFigures {
  PauseSource source = PauseSource::kLog;
  std::vector<PausesOfKind> kinds;  // those that have occurred
  std::uint64_t count = 0;
  double seconds = 0;
  std::optional<double> cpu_seconds;
  std::uint64_t evacuation_failures = 0;
  std::optional<int> workers;
  std::optional<double> longest_seconds;  // of the last minute
  std::optional<double> time_ratio;       // over the last ten pauses

  std::optional<double> allocated;
  std::optional<double> promoted;
  std::optional<double> heap_after;  // the newest collection
  std::optional<double> heap_live;   // after the newest one that reclaimed old objects
};

// How the reading of the GC log goes.
struct GcLogFigures {
  std::string path;
  std::uint64_t bytes_behind = 0;
  GcLogLosses losses;  // so far
};

struct ScoredForecast {
  Forecast forecast;
  ForecastScore score;
};

struct GcForecastFigures {
  const ScoredForecast& next(PauseKind kind) const { return next_of_kind.at(static_cast<std::size_t>(kind)); }

  std::vector<ReportedPause> pauses;  // those that are new in this tick, oldest first
  // In seconds.
  std::array<ScoredForecast, kPauseKindCount> next_of_kind;
  ScoredForecast next_of_any;
  Forecast allocation;  // bytes a second
};

struct G1PausePart {
  std::string_view name;
  double seconds = 0;
};

// What G1's model expects of the next pause of one kind.
struct G1PredictedPause {
  std::string_view kind;  // "young" or "mixed"
  double seconds = 0;
  std::vector<G1PausePart> parts;
};

// The newest copying collection, from the source that tells most of it.
struct CopyScanFigures {
  std::string_view source;  // "openj9_tgc", "openj9_verbose" or "g1"
  CopyScanSummary newest;
};

struct StallsOfKind {
  StallKind kind = StallKind::kAllocation;
  std::uint64_t count = 0;
  double seconds = 0;  // summed over the threads
  double longest_seconds = 0;
};

// Of the last minute, or since the log's backlog was read.
struct RecentStalls {
  std::optional<double> stalled_ratio;  // the share of time in which at least one thread was stalled
  std::optional<double> longest_seconds;
  std::uint64_t count = 0;
  std::uint64_t degenerated_cycles = 0;
  double window_seconds = 0;
};

// How ZGC and Shenandoah hold up the application outside their pauses. Totals are since the log began.
struct StallFigures {
  std::vector<StallsOfKind> kinds;  // those that this log would show; empty if it hides them all
  std::uint64_t count = 0;
  double seconds = 0;  // summed over the threads
  double longest_seconds = 0;
  double stalled_seconds = 0;           // in which at least one thread was stalled
  std::optional<double> stalled_ratio;  // that, of all the time that the log covers

  // Shenandoah fell behind, and finished the cycle with the world stopped.
  std::uint64_t degenerated_cycles = 0;
  double degenerated_seconds = 0;

  std::optional<RecentStalls> recent;  // not in replay
};

}  // namespace jvmpulse
