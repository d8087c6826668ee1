#include "exporter/sampling/snapshot_store.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

void SnapshotStore::publish(std::shared_ptr<const Snapshot> snapshot, bool may_rest) {
  const std::scoped_lock lock(mutex_);
  newest_.swap(snapshot);
  may_rest_ = may_rest;
  if (!is_awaited_ || (may_rest && now_() - newest_->oldest_sample() > kOldestServed)) return;
  is_awaited_ = false;
  published_.notify_all();
}

std::shared_ptr<const Snapshot> SnapshotStore::newest() const {
  const std::scoped_lock lock(mutex_);
  return newest_;
}

std::shared_ptr<const Snapshot> SnapshotStore::fresh() {
  std::unique_lock lock(mutex_);
  const Nanos now = now_();
  std::shift_right(asked_at_.begin(), asked_at_.end(), 1);
  asked_at_.front() = now;
  if (!may_rest_ || now - newest_->oldest_sample() <= kOldestServed) return newest_;
  if (!std::exchange(is_awaited_, true)) wake_sampler_();
  published_.wait_for(lock, kLongestWait, [this] { return !is_awaited_; });
  return newest_;
}

bool SnapshotStore::is_awaited() const {
  const std::scoped_lock lock(mutex_);
  return is_awaited_;
}

// The status page asks every 2 s. Two servers that scrape just after each other are no such stream.
bool SnapshotStore::is_in_demand() const {
  constexpr Nanos kLongestGap = std::chrono::milliseconds(2500);
  const std::scoped_lock lock(mutex_);
  return is_awaited_ || (asked_at_.back() && now_() - *asked_at_.front() <= kLongestGap &&
                         *asked_at_.front() - *asked_at_.back() <= 2 * kLongestGap);
}

}  // namespace jvmpulse
