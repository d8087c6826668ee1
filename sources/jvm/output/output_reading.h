#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/jvm/gclog/gc_events.h"

namespace jvmpulse {

// What a JVM's standard output and error tell. None of their text is kept.
struct OutputReading {
  std::vector<OutOfMemory> errors;  // printed since the previous reading
  // Those near the end of a file as it was first opened. One without an `end_time` is no later than
  // `backlog_written_at`.
  std::vector<OutOfMemory> backlog;
  std::optional<Seconds> backlog_written_at;  // since the Unix epoch
  bool has_both_streams = false;              // else an error may go where it cannot be read
  std::string path;
};

}  // namespace jvmpulse
