#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "sources/jvm/gc_kind.h"
#include "sources/jvm/gclog/gc_events.h"
#include "sources/jvm/gclog/gc_pause.h"
#include "sources/jvm/gclog/openj9/scavenge_history.h"

namespace jvmpulse {

enum class GcLogFormat : std::uint8_t {
  kUnknown,  ///< Nothing read so far looks like a GC log.
  kUnified,  ///< HotSpot's -Xlog, JDK 9 and later.
  kLegacy,   ///< HotSpot's -Xloggc, JDK 8 and earlier.
  kOpenJ9Xml,
  kOpenJ9Tgc,
};

/// What a log says of one JVM that wrote it. A text is empty while unknown.
struct GcLogInfo {
  GcLogFormat format = GcLogFormat::kUnknown;
  std::string vm;       ///< "hotspot" or "openj9".
  std::string version;  ///< Such as "21.0.10".
  GcKind collector;
  std::optional<std::int64_t> max_heap_bytes;
  std::optional<int> max_workers;
  bool hides_pauses = false;  // ZGC has run, but its pauses are logged only with `gc+phases`.
  bool logs_pacing = false;  // Shenandoah tells of its pacing only with `gc+stats`, and has none from JDK 26.
  /// Counts the JVMs of one stream from 0. Each event carries the run that it belongs to.
  std::uint32_t run = 0;
};

/// What did not become pauses.
struct GcLogLosses {
  std::uint64_t unreadable_records = 0;  ///< Began like a pause, but were malformed or cut off.
  std::uint64_t overlong_lines = 0;
  std::uint64_t dropped_messages = 0;  ///< By the JVM's asynchronous logging, on its own word.
  std::uint64_t skipped_bytes = 0;     ///< Never read: rotated away first, or left out of a long backlog.
  std::uint64_t breaks = 0;            ///< Truncations and removals under the reader, at an unknown loss.
  /// Collections whose ids the log skips. Nearly each had a pause, and some had several.
  std::uint64_t missing_pauses = 0;

  GcLogLosses& operator+=(const GcLogLosses& more) {
    unreadable_records += more.unreadable_records;
    overlong_lines += more.overlong_lines;
    dropped_messages += more.dropped_messages;
    skipped_bytes += more.skipped_bytes;
    breaks += more.breaks;
    missing_pauses += more.missing_pauses;
    return *this;
  }
};

/// What one read of a GC log yields. Events and losses are those since the previous batch; the rest is
/// current.
struct GcLogBatch {
  std::vector<GcPause> pauses;             ///< In the order in which they ended.
  std::vector<ScavengeHistory> scavenges;  ///< From OpenJ9's -Xtgc.
  std::vector<GcStall> stalls;
  std::vector<GcCycle> cycles;
  std::vector<OutOfMemory> out_of_memory;
  GcLogLosses losses;
  GcLogInfo info;                     ///< Of the JVM that wrote last.
  std::vector<GcLogInfo> ended_runs;  ///< Of each JVM that another has replaced since the previous batch.

  /// False while the reader works through what was written before it started. Once true, it stays true.
  bool caught_up = true;
  /// The log has no past beyond what is read here, whether or not its first pause says so.
  bool is_whole = false;
  std::uint64_t bytes_behind = 0;  ///< Written, but not yet read.
  std::string path;                ///< The file being followed.
  bool on_stdout = false;          ///< The file is where the JVM's standard output or error ends up.
  std::string detail_remedy;  ///< The flag that gives this JVM's log all detail, as a sentence; may be empty.

  /// Makes this the batch that one read in place of two would have given.
  void append(GcLogBatch later) {
    const auto join = [&]<typename Event>(std::vector<Event> GcLogBatch::*events) {
      std::ranges::move(later.*events, std::back_inserter(this->*events));
      later.*events = std::move(this->*events);
    };
    join(&GcLogBatch::pauses);
    join(&GcLogBatch::scavenges);
    join(&GcLogBatch::stalls);
    join(&GcLogBatch::cycles);
    join(&GcLogBatch::out_of_memory);
    join(&GcLogBatch::ended_runs);
    later.losses += losses;
    *this = std::move(later);
  }

  /// Of the JVM that wrote an event of this batch.
  const GcLogInfo& info_of(std::uint32_t run) const {
    const auto ended = std::ranges::lower_bound(ended_runs, run, {}, &GcLogInfo::run);
    return ended != ended_runs.end() && ended->run == run ? *ended : info;
  }
};

}  // namespace jvmpulse
