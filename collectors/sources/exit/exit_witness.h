#pragma once

#include <memory>
#include <optional>

#include "collectors/sources/exit/held_counters.h"
#include "collectors/sources/exit/last_words.h"

namespace jvmpulse {

// Stands by while a process lives, so that it can tell how the process ended.
class ExitWitness {
 public:
  explicit ExitWitness(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  // On each tick of its life.
  void note_alive();
  // Empty while the process lives.
  std::optional<ExitEvidence> testify();

 private:
  // Made by the first note_alive(), which runs under the watchdog.
  struct Post {
    Post(const Process& process, const std::vector<std::string>& options);

    ExitEvidence from_options;
    ExitStatusWitness status;
    OomKillWitness oom_kills;
    std::optional<FailureFiles> failure_files;
    ErrorOutput error_output;
    HeldCounters counters;
  };

  std::shared_ptr<const Process> process_;
  std::unique_ptr<Post> post_;
  FileTime last_noted_;
  FileTime last_alive_;  // the note before: the last one may have come after the end
};

}  // namespace jvmpulse
