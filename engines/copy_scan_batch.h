#pragma once

#include <cstdint>
#include <optional>

namespace jvmpulse {

/// The sum of some workers' reports. A report says how many slots a worker scanned, how many of those made it
/// copy an object, and how many threads were waiting for work at that moment.
struct CopyScanBatch {
  std::int64_t reports = 0;
  std::int64_t scanned = 0;
  std::int64_t copied = 0;
  std::int64_t waits = 0;

  CopyScanBatch& operator+=(const CopyScanBatch& other);
  bool operator==(const CopyScanBatch&) const = default;
};

/// OpenJ9's scaling factor, 0..1: the share of `threads` that run, times copied over scanned. As in the JVM,
/// waiting threads are rounded up to whole threads and slots to 32s. Unknown without reports or threads.
[[nodiscard]] std::optional<double> scaling_factor(const CopyScanBatch& batch, std::int64_t threads);

}  // namespace jvmpulse
