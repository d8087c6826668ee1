#pragma once

#include <memory>
#include <optional>

#include "collectors/sources/gclog/tail/log_files.h"

namespace jvmpulse {

// A log that has been found, and what is known of the JVM that writes it.
struct LocatedLog {
  LogFiles files;
  // Set if the writer is known. The files are then taken to be one JVM's only where they can be: not those
  // finished before it started, and in OpenJ9's ring only those that follow on from one another.
  std::optional<FileTime> writer_started;
  // The file that the writer was seen to have open.
  std::optional<FileId> open_file;
  // For a file that has lost its name while the writer goes on filling it: the way to it through /proc.
  std::shared_ptr<const Process> holder;
  int held_descriptor = 0;
};

// The logs of one target.
struct TargetLogs {
  Result<LocatedLog> pauses;
  // OpenJ9's -Xtgc output. Its problem is kNotRead where none is expected.
  Result<LocatedLog> trace;
};

}  // namespace jvmpulse
