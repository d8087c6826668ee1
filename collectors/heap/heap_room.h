#pragma once

#include <optional>

#include "model/facts.h"
#include "model/figures.h"

namespace jvmpulse {

// In bytes, and empty while the heap's maximum is unknown.
struct HeapRoom {
  std::optional<double> limit;      // the most that live data can fill
  std::optional<double> capacity;   // the most that collections can leave and still make room
  std::optional<double> reachable;  // the most that a trace can find: regions are never all full
};

// Reads Facts::jvm_stats, Figures::heap and Figures::pause_stream.
HeapRoom heap_room_of(const Facts& facts, const Figures& figures);

}  // namespace jvmpulse
