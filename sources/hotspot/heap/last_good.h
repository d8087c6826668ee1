#pragma once

#include <chrono>
#include <optional>

#include "base/result.h"

namespace jvmpulse::hotspot {

// A collection hides the heap's figures for a moment. Those before it serve for a few seconds.
template <typename T>
class LastGood {
 public:
  using Time = std::chrono::nanoseconds;

  const Result<T>& update(Result<T> reading, Time now) {
    hidden_since_ = reading ? std::nullopt : std::optional(hidden_since_.value_or(now));
    if (reading || !last_ || now - *hidden_since_ > std::chrono::seconds(4)) last_ = std::move(reading);
    return last_;
  }

 private:
  Result<T> last_;
  std::optional<Time> hidden_since_;
};

}  // namespace jvmpulse::hotspot
