#pragma once

#include <deque>
#include <optional>

#include "model/facts.h"

namespace jvmpulse {

// What the samples of a process's last seconds showed. The very last may be of its teardown, so several are
// kept.
class LastSamples {
 public:
  // On each tick.
  void note(const Facts& facts);

  bool logged_out_of_memory() const;
  // The highest share of its container's memory limit that was beyond reclaiming.
  std::optional<double> container_memory_share() const;
  // `at_end` are the counters as the JVM left them, which include the threads begun since the last sample.
  bool reached_thread_limit(const JvmStats* at_end) const;

 private:
  struct Sample {
    Nanos at{};
    bool logged_out_of_memory = false;
    std::optional<double> container_memory_share;
    std::optional<ThreadAllowance> threads;
    std::optional<double> java_threads;
    std::optional<double> peak_java_threads;
  };

  std::deque<Sample> samples_;
  bool log_caught_up_ = false;
};

}  // namespace jvmpulse
