#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

namespace jvmpulse {

// Work that may hang, as a read from a dead NFS server or of a process in state D does.
using Job = std::function<void()>;

// Runs jobs one after another on a thread of its own. A job that outlasts the patience is left behind with
// that thread, and a new thread does the rest. So a job must own all that it touches, and must not throw.
class Watchdog {
 public:
  explicit Watchdog(std::chrono::nanoseconds patience) : patience_(patience) {}
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  // Returns when each job has finished or been left behind.
  void run(std::vector<Job> jobs);

 private:
  struct WorkQueue;

  void start_worker();

  std::chrono::nanoseconds patience_;
  std::shared_ptr<WorkQueue> queue_;
  std::thread worker_;
};

}  // namespace jvmpulse
