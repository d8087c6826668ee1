#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace jvmpulse {

// Writes lines to a descriptor on a thread of its own, so that a reader who has stopped holds nobody up.
// O_NONBLOCK cannot do that for standard error: other processes share the flag, and files ignore it.
// Thread-safe.
class BackgroundWriter {
 public:
  static constexpr std::size_t kMostQueuedBytes = std::size_t{256} << 10;

  // The descriptor must stay open. Throws std::system_error.
  explicit BackgroundWriter(int descriptor);
  BackgroundWriter(const BackgroundWriter&) = delete;
  BackgroundWriter& operator=(const BackgroundWriter&) = delete;
  // Never waits, since a write may hang.
  ~BackgroundWriter();

  // Drops the whole line if the queue is full, or later if the write fails.
  void write(std::string line);
  void wait_until_idle(std::chrono::nanoseconds timeout) const;
  // Nothing is queued, and the last line was written.
  bool has_caught_up() const;
  std::uint64_t dropped() const;

 private:
  struct Queue;

  std::shared_ptr<Queue> queue_;
};

}  // namespace jvmpulse
