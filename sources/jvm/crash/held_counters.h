#pragma once

#include <optional>

#include "base/backoff.h"
#include "sources/jvm/crash/exit_evidence.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {

// A JVM's hsperfdata file, held open so that its last state can be read even once it is deleted.
class HeldCounters {
 public:
  void note_alive(const Process& process);
  // A removal before `since` was not part of the JVM's end.
  void add_evidence(FileTime since, ExitEvidence& evidence) const;

 private:
  void open(const Process& process);
  PerfFileFate fate(FileTime since) const;
  bool was_a_jvm_starting(FileTime at) const;

  Backoff search_;
  Result<File> file_;
  Result<Directory> folder_;
  std::optional<Seconds> started_at_;
};

}  // namespace jvmpulse
