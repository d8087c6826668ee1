#pragma once

#include <chrono>

#include "base/result.h"

namespace jvmpulse::hotspot {

// A collection hides the heap's figures for a moment. Those before it serve for five seconds.
template <typename T>
class LastGood {
 public:
  using Time = std::chrono::nanoseconds;

  const Result<T>& update(Result<T> reading, Time now) {
    if (reading) read_at_ = now;
    if (reading || !last_ || now - read_at_ > std::chrono::seconds(5)) last_ = std::move(reading);
    return last_;
  }

 private:
  Result<T> last_;
  Time read_at_{};
};

}  // namespace jvmpulse::hotspot
