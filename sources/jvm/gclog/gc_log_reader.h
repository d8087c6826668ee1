#pragma once

#include <cstddef>
#include <string_view>

#include "sources/jvm/gclog/format_choice.h"
#include "sources/jvm/gclog/gc_log_batch.h"
#include "sources/jvm/gclog/lines/error_lines.h"
#include "sources/jvm/gclog/lines/line_splitter.h"
#include "sources/jvm/gclog/lines/line_unwrapper.h"

namespace jvmpulse {

/// Turns one stream of log bytes into events: it splits them into lines, unwraps those, passes over the
/// application's, and has the rest parsed in their format. How the bytes are cut into pieces changes nothing.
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
  void read_file_line(std::string_view file_line);
  void read(const LogLine& line);
  void order_unstamped_events();
  void note_out_of_memory(OutOfMemory error, const LogLine& line);

  LineSplitter splitter_;
  LineUnwrapper unwrapper_;
  FormatChoice format_;
  bool amid_record_ = false;
  ErrorLines errors_;
  GcLogBatch batch_;
};

}  // namespace jvmpulse
