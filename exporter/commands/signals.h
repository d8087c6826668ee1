#pragma once

#include <chrono>
#include <csignal>

namespace jvmpulse {

// Takes SIGHUP, SIGINT and SIGTERM in turn, with no handler. Make it before any thread starts, since
// threads inherit which signals are blocked.
class Signals {
 public:
  enum class Event { kTimeIsUp, kWake, kReload, kStop };

  Signals();

  // Lets them end the process again, so that one can still stop us while an error message waits for a reader.
  void release() const;
  // `deadline` is on the monotonic clock. A pending signal is answered even when that has passed.
  Event wait_until(std::chrono::nanoseconds deadline) const;
  // From any thread: ends that wait with kWake.
  static void wake();

 private:
  sigset_t taken_{};
};

}  // namespace jvmpulse
