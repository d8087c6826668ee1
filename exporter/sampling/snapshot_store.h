#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "model/snapshot.h"

namespace jvmpulse {

// Hands the newest snapshot from the sampler to any number of readers, and tells the sampler when they need
// every target read. Thread-safe.
class SnapshotStore {
 public:
  static constexpr Nanos kOldestServed = std::chrono::milliseconds(1900);
  static constexpr Nanos kLongestWait = std::chrono::seconds(1);

  // `wake_sampler` has it look at is_awaited() at once.
  SnapshotStore(std::function<Nanos()> now, std::function<void()> wake_sampler)
      : now_(std::move(now)), wake_sampler_(std::move(wake_sampler)) {}

  // Unless targets `may_rest`, no sample could be had sooner by asking.
  void publish(std::shared_ptr<const Snapshot> snapshot, bool may_rest);
  // Null before the first tick.
  std::shared_ptr<const Snapshot> newest() const;
  // As newest(), but if a part of that is too old, waits a moment for the next.
  std::shared_ptr<const Snapshot> fresh();

  bool is_awaited() const;
  // Whether a reader waits, or they come so often that the next is due within a beat or two.
  bool is_in_demand() const;

 private:
  std::function<Nanos()> now_;
  std::function<void()> wake_sampler_;
  mutable std::mutex mutex_;
  std::condition_variable published_;
  std::shared_ptr<const Snapshot> newest_;
  bool may_rest_ = false;
  bool is_awaited_ = false;
  std::array<std::optional<Nanos>, 3> asked_at_;  // newest first
};

}  // namespace jvmpulse
