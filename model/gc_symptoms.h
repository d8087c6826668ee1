#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/finding.h"
#include "sources/jvm/gclog/gc_events.h"

namespace jvmpulse {

// What set a collection off. Each has a remedy of its own.
enum class GcTrigger : std::uint8_t {
  kOrdinary,
  kExplicit,
  kTool,
  kMetaspace,
  kHumongous,
  kGcLocker,
  kStall
};
inline constexpr std::size_t kGcTriggerCount = static_cast<std::size_t>(GcTrigger::kStall) + 1;

struct GcTally {
  double count = 0;
  double seconds = 0;
};

// Long pauses that keep coming, however far apart.
struct Recurrence {
  std::size_t count = 0;
  double every_seconds = 0;
  double mean_seconds = 0;
};

// In bytes.
struct FullHeap {
  double left = 0;  // by the newest collection
  double max = 0;
  bool overflows_old = false;  // the heap has room, but its old generation has none
};

// How garbage collection has gone up to one moment. The tallies cover `window_seconds`.
struct GcSymptoms {
  const GcTally& of(GcTrigger trigger) const { return collections.at(static_cast<std::size_t>(trigger)); }
  const std::optional<Recurrence>& recurrence_of(GcTrigger trigger) const {
    return recurrences.at(static_cast<std::size_t>(trigger));
  }

  double window_seconds = 0;
  bool is_timed = true;  // else they are of a whole log that has no time stamps
  double paused_seconds = 0;
  std::array<GcTally, kGcTriggerCount> collections;  // the seconds are those of their pauses
  // Of ordinary collections, only the full ones count here.
  std::array<std::optional<Recurrence>, kGcTriggerCount> recurrences;
  GcTally stalls;
  double longest_stall_seconds = 0;
  double paced_seconds = 0;
  GcTally degenerated;
  // ZGC or Shenandoah has no log that would show its stalls, and its counters suggest some: it hardly rests,
  // or was seen without free memory.
  bool may_fall_behind = false;
  std::optional<double> live_bytes;  // after the newest collection of old objects
  std::optional<FullHeap> full_heap;
  std::optional<OutOfMemoryKind> out_of_memory;  // in the last few minutes
  bool out_of_memory_is_inferred = false;        // from the JVM's state alone: no text of it was seen
  // What is so short that an error may have been thrown, while the JVM's output cannot be read.
  std::optional<OutOfMemoryKind> suspected_out_of_memory;
};

struct StampedSymptoms {
  LogMoment stamp;
  std::optional<double> max_heap;
  GcSymptoms symptoms;
  std::size_t pauses = 0;  // of this tick, up to the moment
};

// An OutOfMemoryError that the JVM's own state agrees with.
struct ConfirmedError {
  OutOfMemory error;
  double at = 0;  // in seconds, on the clock of Facts::now; in a replay, on the log's
};

struct GcSymptomFigures {
  std::vector<ConfirmedError> new_errors;  // of this tick

  std::optional<GcSymptoms> now;
  // In a replay, where a tick spans any stretch of the log: moments of that stretch, the last being `now`.
  std::vector<StampedSymptoms> along_log;
};

// What pauses have cost over the gauge window. All are shares of wall time.
struct PauseBurden {
  double paused = 0;
  double throttled = 0;  // in pauses, beyond what their work needed, while the quota held the JVM back
};

}  // namespace jvmpulse
