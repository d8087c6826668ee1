#pragma once

#include <cstddef>
#include <deque>
#include <optional>

namespace jvmpulse {

// The share of time spent in pauses, as of the newest pause's end. Times are in seconds on any one clock.
class PauseRatios {
 public:
  static constexpr std::size_t kLongWindow = 10;

  // Without a start time, the first pause only marks where the first interval begins.
  explicit PauseRatios(std::optional<double> start = std::nullopt) : window_start_(start) {}

  void note_pause(double end, double duration);

  // The newest pause over the time since the one before it ended.
  std::optional<double> short_ratio() const;
  // The same over the newest ten pauses.
  std::optional<double> long_ratio() const;

 private:
  struct Pause {
    double end;
    double duration;
  };

  std::optional<double> window_start_;
  std::deque<Pause> pauses_;
};

}  // namespace jvmpulse
