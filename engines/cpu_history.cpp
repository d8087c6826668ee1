#include "cpu_history.h"

#include <algorithm>

namespace jvmpulse {
namespace {

constexpr std::size_t kSmallestRing = 12;

}  // namespace

void CpuHistory::resize(std::size_t requested_size) {
  capacity_ = requested_size == 0 ? 0 : std::max(requested_size, kSmallestRing);
  trim();
}

void CpuHistory::push(const CpuReading& reading) {
  entries_.push_back(reading);
  trim();
}

std::optional<CpuUse> CpuHistory::use_over(Nanos window, int cpus) const {
  if (entries_.empty()) return std::nullopt;
  const Nanos start = entries_.back().at - window;
  const auto oldest = std::partition_point(entries_.begin(), entries_.end() - 1,
                                           [&](const CpuReading& entry) { return entry.at < start; });
  return cpu_use_between(*oldest, entries_.back(), cpus);
}

void CpuHistory::trim() {
  while (entries_.size() > capacity_) entries_.pop_front();
}

}  // namespace jvmpulse
