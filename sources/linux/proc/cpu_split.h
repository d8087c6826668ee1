#pragma once

#include <chrono>

namespace jvmpulse {

// Divides a growing CPU time into user and system time, by a split that may be older than it.
// Neither mode ever falls: one that ran ahead waits for the other.
class CpuSplit {
 public:
  struct Modes {
    std::chrono::nanoseconds user{};
    std::chrono::nanoseconds system{};
  };

  void learn(std::chrono::nanoseconds user, std::chrono::nanoseconds system);
  // What has been used since learn() is divided as was what came just before it.
  Modes divide(std::chrono::nanoseconds total);

 private:
  Modes learned_;
  double recent_system_share_ = 0;
  Modes given_;
};

}  // namespace jvmpulse
