#pragma once

#include <optional>
#include <span>

#include "copy_scan_history.h"

namespace jvmpulse {

/// One whole collection. Each source fills what it knows; all but `workers` lie in 0..1.
struct CopyScanSummary {
  std::optional<double> workers;        ///< Mean number of threads that took part.
  std::optional<double> ratio;          ///< Copied over scanned.
  std::optional<double> running;        ///< The share of the workers that had work.
  std::optional<double> factor;         ///< The scaling factor.
  std::optional<double> lowest_factor;  ///< That of the worst slice.

  [[nodiscard]] bool empty() const { return !ratio && !running && !factor; }
};

/// `part / whole`, limited to 0..1; unknown unless both are known and there is a whole.
[[nodiscard]] std::optional<double> bounded_share(std::optional<double> part, std::optional<double> whole);

/// Sums up an engine's history. Empty if the history is. The factor is the mean of the slices' factors,
/// weighted by their reports: the formula on the grand totals would charge a whole thread for a single wait.
[[nodiscard]] CopyScanSummary summarize(std::span<const CopyScanRecord> history);

}  // namespace jvmpulse
