#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "collectors/sources/gclog/gc_pause.h"
#include "predictors/forecaster.h"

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

}  // namespace jvmpulse
