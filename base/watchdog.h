#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/alarm.h"

namespace jvmpulse {

// Work that may hang, as a read from a dead NFS server or of a process in state D does.
using Job = std::function<void()>;

// Runs jobs one after another on a worker thread. A job that outlasts the patience is left behind with that
// thread, and a new worker does the rest. So a job must own all that it touches, and must not throw.
class Watchdog {
 public:
  struct Round {
    // Waits as long as it likes, and gives the round's jobs, or nothing if there are no more rounds.
    std::function<std::optional<std::vector<Job>>()> begin;
    // Called when each job has finished or been left behind.
    std::function<void()> end;
  };

  // A job whose thread is ready to run does not hang: it may lack a CPU, as a new worker would. It gets
  // `patience_while_runnable`, if that is longer.
  explicit Watchdog(std::chrono::nanoseconds patience, std::chrono::nanoseconds patience_while_runnable = {})
      : patience_(patience), patience_while_runnable_(patience_while_runnable) {}

  // The worker runs whole rounds while the caller sleeps, so a round costs no wake-up but its own. Throws
  // what `begin` or `end` throws.
  void repeat(const Round& round);
  // One round.
  void run(std::vector<Job> jobs);
  // When a recent job began, in a round that outlasts the patience: a sign of life. Thread-safe.
  std::chrono::nanoseconds last_busy() const { return last_busy_; }

 private:
  struct Progress;

  void work(const Round& round, const std::shared_ptr<Progress>& progress, int worker) const;
  // For the job under way. Zero or less if it is to be left behind.
  std::chrono::nanoseconds patience_left(const Progress& progress) const;

  std::chrono::nanoseconds patience_;
  std::chrono::nanoseconds patience_while_runnable_;
  Alarm alarm_;
  std::atomic<std::chrono::nanoseconds> last_busy_{};
};

}  // namespace jvmpulse
