#pragma once

#include <chrono>

#include "base/file.h"

namespace jvmpulse {

// A time at which one thread wakes. Others can move it without waking that thread, which a condition variable
// does not allow.
class Alarm {
 public:
  Alarm();  // throws std::system_error

  // Each replaces the time before it, even one that has come.
  void ring_in(std::chrono::nanoseconds delay) const;
  void cancel() const;

  // May return early.
  void wait() const;

 private:
  Descriptor timer_;
};

}  // namespace jvmpulse
