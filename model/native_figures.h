#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace jvmpulse {

struct NativeMemory;
enum class ResidentPart : std::uint8_t;

// Steady growth of one part of the resident memory.
struct PartGrowth {
  ResidentPart part{};
  double bytes_per_second = 0;
  double window_seconds = 0;  // over which it was seen
  bool is_leak = false;       // it has grown by more, and for longer, than a JVM does that warms up
};

// The process's resident memory by part.
struct NativeFigures {
  std::shared_ptr<const NativeMemory> latest;  // null before the first reading
  // To compare `latest` with: from the start of the growth, or else about an hour old. Null before the
  // second.
  std::shared_ptr<const NativeMemory> earlier;
  bool is_outdated = false;  // the process has grown since `latest`, and the next reading will say where
  std::vector<PartGrowth> growing;  // outside the heap, fastest first
  // Memory that Java objects may own has been rising. Two traces of the heap would show which grow with it.
  bool wants_traces = false;
  // How long the readings have shown malloc to hold much memory that is free; empty if it does not.
  std::optional<double> hoarded_seconds;
  static constexpr double kSecondsOfALastingHoard = 15;
};

}  // namespace jvmpulse
