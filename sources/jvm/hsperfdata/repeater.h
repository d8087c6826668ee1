#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

namespace jvmpulse {

// Calls a function again and again, on a thread that exists only while there is a period. The function may
// hang, so nobody waits for that thread, and the function must own all that it touches.
class Repeater {
 public:
  explicit Repeater(std::function<void()> function) : function_(std::move(function)) {}
  Repeater(const Repeater&) = delete;
  Repeater& operator=(const Repeater&) = delete;
  ~Repeater() { stop(); }

  void set_period(std::optional<std::chrono::nanoseconds> period);

 private:
  struct Beat;

  void stop();

  std::function<void()> function_;
  std::shared_ptr<Beat> beat_;
};

}  // namespace jvmpulse
