#include "copy_scan.h"

#include <utility>

namespace jvmpulse {
namespace {

// The JVM packs a batch into one word and drops it when a field overflows. We keep its limits, so that our
// figures can be compared with the ones that it prints.
bool overflows_packed_word(const CopyScanBatch& batch) {
  constexpr std::int64_t kSlotLimit = std::int64_t{1} << 15;
  constexpr std::int64_t kWaitLimit = std::int64_t{1} << 25;
  return batch.scanned >= kSlotLimit || batch.copied >= kSlotLimit || batch.waits >= kWaitLimit;
}

}  // namespace

CopyScanEngine::CopyScanEngine(CopyScanProbes probes) : probes_(std::move(probes)) {}

void CopyScanEngine::begin_cycle() {
  const std::scoped_lock lock(mutex_);
  progress_ = {};
  factor_.reset();
  history_.restart(probes_.load().now);
}

void CopyScanEngine::flush() {
  const std::scoped_lock lock(mutex_);
  if (progress_.open.reports > 0) close_batch();
  factor_.reset();
}

void CopyScanEngine::reset() {
  const std::scoped_lock lock(mutex_);
  progress_.open = {};
  factor_.reset();
}

std::optional<double> CopyScanEngine::factor() const {
  const std::scoped_lock lock(mutex_);
  return factor_;
}

std::vector<CopyScanRecord> CopyScanEngine::history() const {
  const std::scoped_lock lock(mutex_);
  return history_.records();
}

CopyScanEngine::Progress CopyScanEngine::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void CopyScanEngine::accept(std::span<const CopyScanBatch> reports) {
  for (const CopyScanBatch& report : reports) {
    progress_.open += report;
    if (progress_.open.reports == CopyScanHistory::kReportsPerBatch) close_batch();
  }
}

void CopyScanEngine::close_batch() {
  const CopyScanBatch batch = std::exchange(progress_.open, {});
  if (overflows_packed_word(batch)) {
    ++progress_.discarded;
    return;
  }
  const CopyScanLoad load = probes_.load();
  ++progress_.published;
  factor_ = scaling_factor(batch, load.threads);
  history_.add(batch, load);
}

void CopyScanWorker::drain() {
  if (scanned_ > 0) report();
  if (held_count_ > 0) hand_over();
  met_contention_ = false;
}

void CopyScanWorker::report() {
  // One huge array must not outweigh the other reports of its batch.
  while (scanned_ > 2 * kSlotsPerReport) {
    scanned_ /= 2;
    copied_ /= 2;
  }
  held_[held_count_++] = {.reports = 1,
                          .scanned = std::exchange(scanned_, 0),
                          .copied = std::exchange(copied_, 0),
                          .waits = engine_->probes_.waiting()};
  if (!met_contention_) {
    const std::unique_lock lock(engine_->mutex_, std::try_to_lock);
    met_contention_ = !lock.owns_lock();
    if (lock.owns_lock()) engine_->accept(release_held());
  } else if (held_count_ == held_.size()) {
    hand_over();
  }
}

void CopyScanWorker::hand_over() {
  const std::scoped_lock lock(engine_->mutex_);
  engine_->accept(release_held());
}

std::span<const CopyScanBatch> CopyScanWorker::release_held() {
  return std::span(held_).first(std::exchange(held_count_, 0));
}

}  // namespace jvmpulse
