#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "cpu_utilization.h"

namespace jvmpulse {

// A ring of the newest good readings, for the use over windows longer than one interval.
class CpuHistory {
 public:
  explicit CpuHistory(std::size_t requested_size) { resize(requested_size); }

  // 0 turns the ring off; any other size is raised to at least 12.
  void resize(std::size_t requested_size);
  // Readings come in order of time.
  void push(const CpuReading& reading);
  // From the oldest entry within `window` of the newest, to the newest.
  std::optional<CpuUse> use_over(Nanos window, int cpus) const;

  std::size_t capacity() const { return capacity_; }
  // Oldest first.
  const std::deque<CpuReading>& entries() const { return entries_; }

 private:
  void trim();

  std::size_t capacity_ = 0;
  std::deque<CpuReading> entries_;
};

}  // namespace jvmpulse
