#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <random>

#include "sources/linux/perf/perf_rights.h"
#include "sources/linux/perf/sample_ring.h"
#include "sources/linux/perf/undumped_memory.h"
#include "sources/linux/proc/host.h"

namespace jvmpulse {

// A clock on one thread's CPU time, whose every tick copies its registers and the top of its stack to a ring.
// The thread gets no signal. The kernel lets no two threads share such a ring.
//
// In a large pool, a thread may use less than one period in a whole profile. So a clock also ticks once at a
// random point of its first period, which gives such a thread its fair chance.
class ThreadClock {
 public:
  // Sizes of rings, which are powers of two.
  static constexpr std::size_t kSmallestRing = std::size_t{64} << 10;
  static constexpr std::size_t kLargestRing = std::size_t{1} << 20;
  // A ring of this size gets 64 KB of each stack, which is the most there is. A smaller one gets 32 KB.
  static constexpr std::size_t kRingForDeepStacks = std::size_t{512} << 10;

  static std::size_t samples_in(std::size_t ring_size);

  // Use ClockOpener.
  ThreadClock(Descriptor event, Descriptor first_tick, UndumpedMemory mapping, std::size_t ring_size,
              std::shared_ptr<std::atomic<std::int64_t>> spare_bytes);
  ThreadClock(const ThreadClock&) = delete;
  ThreadClock& operator=(const ThreadClock&) = delete;
  ~ThreadClock();

  SampleRing& ring() { return ring_; }
  std::size_t ring_size() const { return ring_size_; }
  // What is in the ring stays there.
  void stop();

 private:
  Descriptor event_;
  Descriptor first_tick_;
  UndumpedMemory mapping_;
  SampleRing ring_;
  std::size_t ring_size_;
  std::shared_ptr<std::atomic<std::int64_t>> spare_bytes_;
};

// Opens clocks that tick in the kernel too, or else in user time only.
class ClockOpener {
 public:
  ClockOpener(std::shared_ptr<const Host> host, std::chrono::nanoseconds period);

  // The ring is smaller than `ring_size` where no more can be locked.
  Result<std::unique_ptr<ThreadClock>> open(int tid, std::size_t ring_size);
  // Why no thread at all can be sampled.
  const std::optional<Problem>& refusal() const { return refusal_; }
  bool has_kernel_time() const { return has_kernel_time_ && !refusal_; }
  std::optional<std::size_t> lockable() const { return rights_.lockable; }

 private:
  // It does not tick yet.
  Result<Descriptor> open_event(int tid, std::size_t ring_size, std::chrono::nanoseconds period);
  Result<std::unique_ptr<ThreadClock>> start(int tid, Descriptor event, UndumpedMemory mapping,
                                             std::size_t ring_size);

  std::shared_ptr<const Host> host_;
  std::chrono::nanoseconds period_;
  PerfRights rights_;
  bool has_kernel_time_ = true;
  std::optional<Problem> refusal_;
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace jvmpulse
