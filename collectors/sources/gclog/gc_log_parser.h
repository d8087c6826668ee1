#pragma once

#include <string_view>

#include "collectors/sources/gclog/gc_log_batch.h"

namespace jvmpulse {

/// A streaming parser of one log format, in bounded memory. Each call appends finished events to `out`, adds
/// to its losses and updates its info, which the caller keeps from call to call. No input makes a parser
/// fail: it counts what it cannot read and goes on. How the bytes are cut into pieces changes nothing.
class GcLogParser {
 public:
  GcLogParser() = default;
  GcLogParser(const GcLogParser&) = delete;
  GcLogParser& operator=(const GcLogParser&) = delete;
  virtual ~GcLogParser() = default;

  virtual void feed(std::string_view bytes, GcLogBatch& out) = 0;

  /// The writer is quiet for now: releases a whole event that was held back for lines that may follow it.
  virtual void settle(GcLogBatch& /*out*/) {}

  /// The stream ends or has a gap: releases what is whole and drops the rest. Feeding may go on afterwards.
  virtual void finish(GcLogBatch& out) = 0;
};

}  // namespace jvmpulse
