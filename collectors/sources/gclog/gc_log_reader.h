#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "collectors/sources/gclog/gc_log_batch.h"
#include "collectors/sources/gclog/gc_log_parser.h"

namespace jvmpulse {

/// Turns one stream of log bytes into events. It tells the format from the first line that belongs to one,
/// however much other text comes before, and hands the stream to that format's parser from that line on.
/// The files of a rotated log are one stream: feed them in order, with no `finish` between them.
class GcLogReader {
 public:
  void feed(std::string_view bytes);

  /// Call on reaching the end of a log that is still being written, so that its last pause is not held back.
  void settle();

  /// Call at the end of a finished log, or where bytes are missing. Feeding may go on afterwards.
  void finish();

  /// Everything found since the previous call.
  GcLogBatch take();

  // A terse log holds a pause in every 100 bytes, and a GcPause is several times that: take them in time.
  std::size_t pauses_waiting() const { return batch_.pauses.size(); }
  const GcLogInfo& info() const { return batch_.info; }
  std::size_t pending_pauses() const { return batch_.pauses.size(); }

 private:
  void try_format();

  std::unique_ptr<GcLogParser> parser_;
  std::string line_;  // The current line, while the format is unknown.
  GcLogBatch batch_;
};

}  // namespace jvmpulse
