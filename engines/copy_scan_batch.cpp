#include "copy_scan_batch.h"

#include <algorithm>

#include "rounding.h"

namespace jvmpulse {

CopyScanBatch& CopyScanBatch::operator+=(const CopyScanBatch& other) {
  reports += other.reports;
  scanned += other.scanned;
  copied += other.copied;
  waits += other.waits;
  return *this;
}

std::optional<double> scaling_factor(const CopyScanBatch& batch, std::int64_t threads) {
  if (batch.reports <= 0 || threads <= 0) return std::nullopt;
  constexpr std::int64_t kSlotStep = 32;
  const auto scanned = static_cast<double>(round_up(batch.scanned, kSlotStep));
  const auto copied = static_cast<double>(round_up(batch.copied, kSlotStep));
  const double copying = batch.scanned == 0 ? 1.0 : std::min(1.0, copied / scanned);
  const std::int64_t running = std::max<std::int64_t>(0, threads - divide_up(batch.waits, batch.reports));
  return copying * static_cast<double>(running) / static_cast<double>(threads);
}

}  // namespace jvmpulse
