#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sources/jvm/gclog/gc_pause.h"

// What a log tells besides pauses. `end_uptime`, `end_time` and `run` mean what they do in a GcPause.
// An event with no time stamp has `pauses_before`, the number of its batch's pauses that the log has before
// it.

namespace jvmpulse {

enum class StallKind : std::uint8_t {
  kAllocation,  ///< ZGC: a thread waited for free memory.
  kRelocation,  ///< ZGC: a thread waited for an object to be moved.
  kPacing,      ///< Shenandoah: a thread was slowed down so that the collector could keep up.
};
inline constexpr std::size_t kStallKindCount = static_cast<std::size_t>(StallKind::kPacing) + 1;

/// The value of the `kind` label.
constexpr std::string_view name_of(StallKind kind) {
  constexpr std::array<std::string_view, kStallKindCount> kNames = {"allocation", "relocation", "pacing"};
  return kNames[static_cast<std::size_t>(kind)];
}

/// One thread waited for the collector while the others ran, so stalls may overlap. Pacing is logged only as
/// each thread's sum over a cycle.
struct GcStall {
  StallKind kind = StallKind::kAllocation;
  Seconds duration{};
  std::optional<Seconds> end_uptime;
  std::optional<Seconds> end_time;
  std::optional<Seconds> period;  ///< Pacing: the time, up to the end, over which `duration` was summed.
  std::uint32_t run = 0;
  std::optional<std::size_t> pauses_before;
};

/// A collection, or G1's or CMS's marking, that ran beside the application.
struct GcCycle {
  std::string cause;                ///< Empty if the log gives none.
  std::optional<Seconds> duration;  ///< From its start to its end, its short pauses included.
  std::optional<Seconds> end_uptime;
  std::optional<Seconds> end_time;
  std::optional<HeapChange> heap;  ///< ZGC and Shenandoah. The next pause carries it too.
  bool heap_includes_old = false;
  std::uint32_t run = 0;
  std::optional<std::size_t> pauses_before;
};

enum class OutOfMemoryKind : std::uint8_t { kHeap, kGcOverhead, kMetaspace, kDirectMemory, kThreads, kOther };

constexpr std::string_view name_of(OutOfMemoryKind kind) {
  constexpr std::array<std::string_view, 6> kNames = {"heap",          "gc_overhead", "metaspace",
                                                      "direct_memory", "threads",     "other"};
  return kNames[static_cast<std::size_t>(kind)];
}

/// How an OutOfMemoryError was printed, the least convincing first. An application may print any text.
enum class ErrorForm : std::uint8_t {
  kQuoted,      ///< Somewhere in a line.
  kStackTrace,  ///< With a stack frame after it.
  kUncaught,    ///< In the JVM's words for a thread, or the JVM itself, that ends on it.
  kLogged,      ///< A message of the JVM's own logging.
};

/// A line that tells of an OutOfMemoryError. One error can print several. A line without a time stamp gets
/// the log's latest.
struct OutOfMemory {
  OutOfMemoryKind kind = OutOfMemoryKind::kHeap;
  ErrorForm form = ErrorForm::kLogged;
  bool is_subclass = false;  ///< Thrown by a library such as Netty, at a limit of its own.
  std::optional<Seconds> end_uptime;
  std::optional<Seconds> end_time;
  std::uint32_t run = 0;
  std::optional<std::size_t> pauses_before;
};

}  // namespace jvmpulse
