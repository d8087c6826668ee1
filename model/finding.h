#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

// Worst first.
enum class Severity : std::uint8_t { kFailing, kWillFail, kSlow };

// Something that slows a target now, or will. The texts are plain, and may quote a pool's name.
struct Finding {
  std::string_view name;   // the value of the `finding` label
  std::string_view title;  // one line, without a full stop
  std::string evidence;    // a sentence or two with the measured numbers
  std::string remedy;      // one thing to do
  Severity severity = Severity::kSlow;
};

// A moment as a log stamps it.
struct LogMoment {
  std::optional<Seconds> uptime;
  std::optional<Seconds> time;  // since the Unix epoch
};

// A finding that held at some time in a replayed log.
struct PastFinding {
  Finding finding;  // as it read in its longest stretch
  LogMoment first;
  LogMoment last;
  int stretches = 0;
  bool holds_at_end = false;
};

}  // namespace jvmpulse
