#pragma once

#include <optional>
#include <string_view>

#include "sources/jvm/gclog/cycles/phased_cycle.h"
#include "sources/jvm/gclog/gc_log_batch.h"
#include "sources/jvm/gclog/lines/log_line.h"

namespace jvmpulse {

/// Finds the concurrent cycles in either of HotSpot's formats. ZGC and the G1 of JDK 9 and later log a cycle
/// as a whole; the others log only its phases.
class CycleLines {
 public:
  /// Whether `read` may make something of this message. It saves working out a stamp for every line.
  static bool is_about_cycle(std::string_view message);

  /// `message` follows `GC(n) `, or is the inside of a bracket of JDK 8.
  void read(std::string_view message, const LogStamp& stamp, GcLogBatch& out);

  /// Shenandoah's reason for the next cycle. Returns whether the message was one.
  bool read_trigger(std::string_view message, GcLogBatch& out);

  /// `starts_marking`: it is the young pause in which G1 starts a cycle.
  void note_pause(const GcPause& pause, bool starts_marking, GcLogBatch& out);

  /// Releases a cycle that has told its effect on the heap, and forgets any other.
  void finish(GcLogBatch& out);

 private:
  void read_zgc(LogCursor line, bool is_minor, const LogStamp& stamp, GcLogBatch& out);
  void read_concurrent(LogCursor line, const LogStamp& stamp, GcLogBatch& out);
  void read_shenandoah(LogCursor line, const LogStamp& stamp, GcLogBatch& out);
  void begin(GcLogBatch& out);
  void end(GcLogBatch& out);

  std::string_view next_cause_;  // A literal.
  std::optional<PhasedCycle> open_;
  std::optional<LogStamp> zgc_start_;
};

}  // namespace jvmpulse
