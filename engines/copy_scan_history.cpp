#include "copy_scan_history.h"

#include "rounding.h"

namespace jvmpulse {

CopyScanRecord& CopyScanRecord::operator+=(const CopyScanRecord& later) {
  sum += later.sum;
  batches += later.batches;
  threads += later.threads;
  lists += later.lists;
  queued += later.queued;
  span += later.span;
  return *this;
}

std::optional<double> CopyScanRecord::factor() const {
  if (batches == 0) return std::nullopt;
  return scaling_factor(sum, divide_up(threads, batches));
}

void CopyScanHistory::restart(std::chrono::nanoseconds now) {
  records_.clear();
  reports_per_record_ = kReportsPerBatch;
  latest_ = now;
}

void CopyScanHistory::add(const CopyScanBatch& batch, const CopyScanLoad& load) {
  if (records_.empty() || records_.back().sum.reports >= reports_per_record_) {
    if (records_.size() == kMaxRecords) fold();
    records_.emplace_back();
  }
  records_.back() += {.sum = batch,
                      .batches = 1,
                      .threads = load.threads,
                      .lists = load.lists,
                      .queued = load.queued,
                      .span = load.now - latest_};
  latest_ = load.now;
}

void CopyScanHistory::fold() {
  for (std::size_t pair = 0; pair < kMaxRecords / 2; ++pair) {
    records_[pair] = records_[2 * pair];
    records_[pair] += records_[2 * pair + 1];
  }
  records_.resize(kMaxRecords / 2);
  reports_per_record_ *= 2;
}

}  // namespace jvmpulse
