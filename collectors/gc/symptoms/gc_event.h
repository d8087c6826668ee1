#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "model/figures.h"

namespace jvmpulse {

// Anything that a log or the counters report of a JVM's collector.
struct GcEvent {
  std::optional<Seconds> moment() const { return stamp.uptime ? stamp.uptime : stamp.time; }

  // Null if it is something else.
  template <typename Event>
  const Event* as() const {
    const auto* found = std::get_if<const Event*>(&what);
    return found != nullptr ? *found : nullptr;
  }

  std::uint32_t run = 0;
  LogMoment stamp;
  std::variant<const StreamedPause*, const GcCycle*, const GcStall*, const OutOfMemory*> what;
  std::size_t order = 0;  // among those without stamps: odd for pauses, and even for what lies between them
};

// They point into the arguments.
std::vector<GcEvent> gc_events_in_order(const Result<PauseStream>& stream, const Result<GcLogBatch>& log);

}  // namespace jvmpulse
