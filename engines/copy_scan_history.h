#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "copy_scan_batch.h"

namespace jvmpulse {

/// What a collection looks like at one moment.
struct CopyScanLoad {
  std::chrono::nanoseconds now{};  ///< On any monotonic clock.
  std::int64_t threads = 0;        ///< Workers that take part, waiting or not.
  std::int64_t lists = 0;          ///< Non-empty scan lists. Only recorded.
  std::int64_t queued = 0;         ///< Scan caches in those lists. Only recorded.
};

/// One slice of a collection: consecutive batches, with the loads at their closings summed.
struct CopyScanRecord {
  CopyScanBatch sum;
  std::int64_t batches = 0;
  std::int64_t threads = 0;
  std::int64_t lists = 0;
  std::int64_t queued = 0;
  std::chrono::nanoseconds
      span{};  ///< From the end of the slice before, or from the start of the collection.

  CopyScanRecord& operator+=(const CopyScanRecord& later);

  /// The scaling factor of the slice, for its mean thread count rounded up.
  [[nodiscard]] std::optional<double> factor() const;
};

/// A collection of any length in at most 16 slices of equal work. When a 17th is needed, neighbours merge in
/// pairs and every slice from then on holds twice as many reports.
class CopyScanHistory {
 public:
  static constexpr std::size_t kMaxRecords = 16;
  static constexpr std::int64_t kReportsPerBatch = 32;

  CopyScanHistory() { records_.reserve(kMaxRecords); }

  /// Forgets everything; the first slice starts at `now`.
  void restart(std::chrono::nanoseconds now);
  void add(const CopyScanBatch& batch, const CopyScanLoad& load);

  [[nodiscard]] const std::vector<CopyScanRecord>& records() const { return records_; }

 private:
  void fold();

  std::vector<CopyScanRecord> records_;
  std::int64_t reports_per_record_ = kReportsPerBatch;
  std::chrono::nanoseconds latest_{};
};

}  // namespace jvmpulse
