#pragma once

#include <cstdint>

namespace jvmpulse {

/// `value / divisor`, rounded up. For value >= 0 and divisor > 0.
constexpr std::int64_t divide_up(std::int64_t value, std::int64_t divisor) {
  return value / divisor + (value % divisor == 0 ? 0 : 1);
}

/// The least multiple of `step` that is not below `value`. For value >= 0 and step > 0.
constexpr std::int64_t round_up(std::int64_t value, std::int64_t step) {
  return divide_up(value, step) * step;
}

}  // namespace jvmpulse
