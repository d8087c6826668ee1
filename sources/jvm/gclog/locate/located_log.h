#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "sources/jvm/gclog/tail/log_files.h"

namespace jvmpulse {

// A JVM that is younger may not have opened its log, or written its first line.
inline constexpr std::chrono::seconds kTimeToBeginLog(1);

enum class LogPlace : std::uint8_t {
  kOwnFile,       // the JVM opened it for its GC log
  kRedirect,      // the JVM's standard output or error, which it never reopens
  kContainerLog,  // where a container runtime copies those streams
};

// A log that has been found, and what is known of the JVM that writes it.
struct LocatedLog {
  // Such a file holds the application's text too, and perhaps an earlier JVM's.
  bool is_output() const { return place != LogPlace::kOwnFile; }
  // One JVM's share of OpenJ9's numbered files.
  bool is_own_ring() const { return writer_started && files.names.live.empty(); }

  LogFiles files;
  LogPlace place = LogPlace::kOwnFile;
  // Set if the writer is known. The files are then taken to be one JVM's only where they can be: not those
  // finished before it started, and in OpenJ9's ring only those that follow on from one another.
  std::optional<FileTime> writer_started{};
  // The file that was seen to be open for writing.
  std::optional<FileId> open_file{};
  // Set for an output, and wherever `open_file` is.
  std::shared_ptr<const Process> writer{};
  // The way through /proc to a file that no name leads to, as when it is deleted while the writer fills it.
  std::optional<int> held_descriptor{};
};

// The logs of one target.
struct TargetLogs {
  Result<LocatedLog> pauses;
  // OpenJ9's -Xtgc output. Its problem is kNotRead where none is expected.
  Result<LocatedLog> trace;
};

}  // namespace jvmpulse
