#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace jvmpulse {

// Where a thread was in its own program when its clock ticked. A tick in a system call gives the caller's.
struct ThreadSample {
  std::uint64_t fp = 0;
  std::uint64_t sp = 0;
  std::uint64_t pc = 0;
  // The interpreter keeps its bytecode pointer and its caller's sp in these. x86-64 has only the first.
  std::uint64_t r13 = 0;
  std::uint64_t x19 = 0;
  std::uint64_t x22 = 0;
  std::uint64_t lr = 0;    // aarch64's return address
  std::string_view stack;  // from sp on. It holds the program's data: never copy it or show it
};

struct SampledRegister {
  unsigned number;  // perf's
  std::uint64_t ThreadSample::*value;
};

// Those of this CPU, in the order of their numbers. None if it is neither x86-64 nor aarch64.
std::span<const SampledRegister> sampled_registers();

// Reads the ring into which the kernel writes samples of registers and stacks.
class SampleRing {
 public:
  static constexpr std::size_t kLargestRecord = std::size_t{1} << 16;

  // `mapping` is the page of control, and then the last `size` bytes for records.
  SampleRing(std::span<char> mapping, std::size_t size)
      : control_(mapping.data()), records_(mapping.last(size)) {}

  // The oldest sample. One that wraps around is put together in `scratch`, of kLargestRecord bytes. It stays
  // valid until pop().
  std::optional<ThreadSample> front(std::span<char> scratch);
  void pop();
  // Samples for which the ring had no room. The kernel tells of them with its next sample.
  std::int64_t lost() const { return lost_; }

 private:
  std::string_view bytes_at_tail(std::size_t size, std::span<char> scratch) const;

  char* control_;
  std::span<char> records_;
  std::uint64_t tail_ = 0;
  std::uint64_t front_size_ = 0;
  std::int64_t lost_ = 0;
};

}  // namespace jvmpulse
