#pragma once

#include <cstring>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/result.h"
#include "sources/hotspot/memory/memory.h"

namespace jvmpulse::hotspot {

// A pointer led nowhere, or what it led to failed a check. Any read may race with the JVM, so this is thrown
// and ends the walk at hand. attempt() turns it into a Result: none leaves this layer.
class Misread : public std::runtime_error {
 public:
  explicit Misread(const std::string& what, Reason reason = Reason::kReadError)
      : std::runtime_error(what), reason_(reason) {}

  Problem problem() const { return {reason_, std::string("the JVM's memory: ") + what()}; }

 private:
  Reason reason_;
};

inline void expect(bool holds, const char* otherwise, Reason reason = Reason::kReadError) {
  if (!holds) throw Misread(otherwise, reason);
}

template <typename Walk>
Result<std::invoke_result_t<Walk>> attempt(const Walk& walk) {
  try {
    return walk();
  } catch (const Misread& misread) {
    return misread.problem();
  }
}

template <typename T>
T value_at(std::string_view bytes, std::uint64_t offset) {
  expect(offset <= bytes.size() && sizeof(T) <= bytes.size() - offset, "a field lies outside its structure");
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

// The reads that one walk made, in order.
using Trail = std::vector<Extent>;

// Checked reads, within an allowance that bounds all of one reader's walks together. For one thread at a
// time.
class MemoryReader {
 public:
  static constexpr std::size_t kPageSize = 4096;
  static constexpr std::size_t kLargestRead = std::size_t{2} << 20;
  // In reads for each tick. A large read counts once more for each page.
  static constexpr std::size_t kAllowance = 1'000'000;

  explicit MemoryReader(const Memory& memory, std::size_t allowance = kAllowance)
      : memory_(memory), allowance_(allowance), left_(allowance) {}

  void renew_allowance() { left_ = allowance_; }
  // For work that grows with the JVM but reads nothing.
  void charge(std::size_t reads);
  bool has_spent_half() const { return left_ < allowance_ / 2; }

  std::string bytes(Address address, std::size_t size);
  template <typename T>
  T get(Address address) {
    return value_at<T>(bytes(address, sizeof(T)), 0);
  }
  Address pointer(Address address) { return get<Address>(address); }
  // A C string, cut at 128 bytes.
  std::string text(Address address);

  // Reads many extents in few system calls, and shows `found` those that could be read, by their index.
  void gather(std::span<const Extent> extents,
              const std::function<void(std::size_t, std::string_view)>& found);

  // A walk mostly follows the same pointers as last time. So its trail is fetched in one system call, and
  // serves for as long as the walk keeps to it. The order of reads is kept, which checks for races rely on.
  template <typename Walk>
  auto retrace(Trail& trail, const Walk& walk) {
    fetch_ahead(trail);
    auto result = attempt(walk);
    trail.swap(walked_);
    is_retracing_ = false;
    ahead_.clear();
    return result;
  }

 private:
  void spend(std::size_t size);
  void fetch_ahead(Trail& trail);

  const Memory& memory_;
  std::size_t allowance_;
  std::size_t left_;
  bool is_retracing_ = false;
  Trail walked_;
  Trail ahead_;
  std::string ahead_bytes_;
  std::size_t next_extent_ = 0;
  std::size_t next_byte_ = 0;
};

}  // namespace jvmpulse::hotspot
