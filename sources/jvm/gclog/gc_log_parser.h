#pragma once

#include "sources/jvm/gclog/gc_log_batch.h"
#include "sources/jvm/gclog/lines/log_line.h"

namespace jvmpulse {

/// A streaming parser of one log format, in bounded memory. Each call appends finished events to `out`, adds
/// to its losses and updates its info, which the caller keeps from call to call. No input makes a parser
/// fail: it counts what it cannot read and goes on. Any line may be the application's, so no text of a line
/// is kept: see known_words.h.
class GcLogParser {
 public:
  GcLogParser() = default;
  GcLogParser(const GcLogParser&) = delete;
  GcLogParser& operator=(const GcLogParser&) = delete;
  virtual ~GcLogParser() = default;

  /// Returns whether the line is plainly of this format, so that nobody else need look at it.
  virtual bool read(const LogLine& line, GcLogBatch& out) = 0;

  /// Whether the next line may matter, whatever it looks like.
  virtual bool is_amid_record() const { return false; }

  /// When the newest event ended.
  virtual LogStamp latest() const { return {}; }

  /// Whether a whole pause is held back for lines that may follow it.
  virtual bool holds_pause() const { return false; }

  /// The writer is quiet for now: releases a whole event that was held back for lines that may follow it.
  virtual void settle(GcLogBatch& /*out*/) {}

  /// The stream ends or has a gap: releases what is whole and drops the rest. Reading may go on afterwards.
  virtual void finish(GcLogBatch& out) = 0;
};

/// Another JVM writes from here on. It starts with the info of the one before.
inline void begin_next_run(GcLogBatch& out) {
  out.ended_runs.push_back(out.info);
  ++out.info.run;
}

}  // namespace jvmpulse
