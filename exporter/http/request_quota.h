#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>

namespace jvmpulse {

// Limits costly requests: so many at once, and after a burst one in each `spacing`. Thread-safe.
class RequestQuota {
  struct Release {
    void operator()(RequestQuota* quota) const {
      const std::scoped_lock lock(quota->mutex_);
      ++quota->free_places_;
    }
  };

 public:
  static constexpr int kBurst = 20;
  static constexpr std::chrono::seconds kSpacing{1};
  // Held while the request runs.
  using Place = std::unique_ptr<RequestQuota, Release>;

  explicit RequestQuota(int most_at_once, int burst = kBurst, std::chrono::nanoseconds spacing = kSpacing)
      : burst_(burst), spacing_(spacing), free_places_(most_at_once) {}

  // Null past a limit. A refusal uses up nothing.
  Place take(std::chrono::nanoseconds now) {
    const std::scoped_lock lock(mutex_);
    const std::chrono::nanoseconds paid_off_at = std::max(paid_off_at_, now) + spacing_;
    if (free_places_ == 0 || paid_off_at - now > burst_ * spacing_) return nullptr;
    paid_off_at_ = paid_off_at;
    --free_places_;
    return Place(this);
  }

 private:
  int burst_;
  std::chrono::nanoseconds spacing_;
  std::mutex mutex_;
  int free_places_;
  std::chrono::nanoseconds paid_off_at_{};  // when the requests so far would have ended at the steady rate
};

}  // namespace jvmpulse
