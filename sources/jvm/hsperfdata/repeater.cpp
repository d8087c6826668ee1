#include "sources/jvm/hsperfdata/repeater.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace jvmpulse {

struct Repeater::Beat {
  // False once stopped.
  bool wait() {
    std::unique_lock lock(mutex);
    return !stopped.wait_for(lock, period, [this] { return is_stopped; });
  }

  std::mutex mutex;
  std::condition_variable stopped;
  std::chrono::nanoseconds period{};
  bool is_stopped = false;
};

void Repeater::set_period(std::optional<std::chrono::nanoseconds> period) {
  if (!period) return stop();
  if (beat_) {
    const std::scoped_lock lock(beat_->mutex);
    beat_->period = *period;
    return;
  }
  auto beat = std::make_shared<Beat>();
  beat->period = *period;
  std::thread([beat, function = function_] {
    while (beat->wait()) function();
  }).detach();
  beat_ = std::move(beat);
}

void Repeater::stop() {
  if (!beat_) return;
  {
    const std::scoped_lock lock(beat_->mutex);
    beat_->is_stopped = true;
  }
  beat_->stopped.notify_one();
  beat_.reset();
}

}  // namespace jvmpulse
