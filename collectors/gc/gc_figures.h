#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "collectors/gc/pause_stream.h"
#include "collectors/gc/reported_pause.h"
#include "collectors/sources/gclog/gc_log_batch.h"

namespace jvmpulse {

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

}  // namespace jvmpulse
