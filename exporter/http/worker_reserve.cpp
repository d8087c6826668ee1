#include "exporter/http/worker_reserve.h"

namespace jvmpulse {

void WorkerReserve::wait_until_needed() {
  std::unique_lock lock(mutex_);
  needed_.wait(lock, [this] { return !holds_back_ || at_work_ < connections_ + kIdleWorkers; });
  ++at_work_;
}

void WorkerReserve::note_connection() {
  const std::scoped_lock lock(mutex_);
  ++connections_;
  if (at_work_ < connections_ + kIdleWorkers) needed_.notify_one();
}

void WorkerReserve::note_end_of_connection() {
  const std::scoped_lock lock(mutex_);
  --connections_;
}

void WorkerReserve::release_all() {
  const std::scoped_lock lock(mutex_);
  holds_back_ = false;
  needed_.notify_all();
}

}  // namespace jvmpulse
