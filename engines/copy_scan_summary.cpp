#include "copy_scan_summary.h"

#include <algorithm>

namespace jvmpulse {

std::optional<double> bounded_share(std::optional<double> part, std::optional<double> whole) {
  if (!part || !whole || *whole <= 0) return std::nullopt;
  return std::clamp(*part / *whole, 0.0, 1.0);
}

CopyScanSummary summarize(std::span<const CopyScanRecord> history) {
  CopyScanSummary summary;
  CopyScanRecord whole;
  double weighted_factors = 0;
  for (const CopyScanRecord& record : history) {
    const auto factor = record.factor();
    if (!factor) continue;
    whole += record;
    weighted_factors += *factor * static_cast<double>(record.sum.reports);
    summary.lowest_factor = std::min(*factor, summary.lowest_factor.value_or(1.0));
  }
  if (whole.batches == 0) return summary;

  const auto reports = static_cast<double>(whole.sum.reports);
  const double workers = static_cast<double>(whole.threads) / static_cast<double>(whole.batches);
  const double waiting = static_cast<double>(whole.sum.waits) / reports;
  summary.workers = workers;
  summary.ratio =
      bounded_share(static_cast<double>(whole.sum.copied), static_cast<double>(whole.sum.scanned));
  summary.running = bounded_share(workers - waiting, workers);
  summary.factor = weighted_factors / reports;
  return summary;
}

}  // namespace jvmpulse
