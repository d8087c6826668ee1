#pragma once

#include <condition_variable>
#include <mutex>

namespace jvmpulse {

// civetweb starts all its workers at once and lets them take turns, so in time each has a resident stack and
// buffer. This holds them back as they start, and lets them go only as connections tie up the others.
class WorkerReserve {
 public:
  static constexpr int kIdleWorkers = 2;

  // On a new worker's thread. Returns when that worker is needed.
  void wait_until_needed();
  void note_connection();
  void note_end_of_connection();
  void release_all();

 private:
  std::mutex mutex_;
  std::condition_variable needed_;
  int at_work_ = 0;
  int connections_ = 0;
  bool holds_back_ = true;
};

}  // namespace jvmpulse
