#pragma once

#include <memory>
#include <optional>

#include "sources/jvm/crash/failure_files.h"
#include "sources/jvm/crash/held_counters.h"

namespace jvmpulse {

// Holds on to what it needs while a process lives, so that it can find out how the process ended.
class ExitSource {
 public:
  explicit ExitSource(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  // On each tick of its life.
  void note_alive();
  // Empty while the process lives.
  std::optional<ExitEvidence> read_evidence();

 private:
  // Made by the first note_alive(), which runs under the watchdog.
  struct Readers {
    Readers(const Process& process, const std::vector<std::string>& options);

    ExitEvidence from_options;
    ExitStatusReader status;
    OomKillReader oom_kills;
    std::optional<FailureFiles> failure_files;
    LastOutput output;
    HeldCounters counters;
  };

  std::shared_ptr<const Process> process_;
  std::unique_ptr<Readers> readers_;
  FileTime last_noted_;
  FileTime last_alive_;  // the note before: the last one may have come after the end
};

}  // namespace jvmpulse
