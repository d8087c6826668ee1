#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string_view>

#include "sources/hotspot/trace/scratch.h"

namespace jvmpulse::hotspot::trace {

// A list or a StringBuilder grows by copying its array to a larger one, and the old one's address may stay in
// a dead word of a stack for hours. Such an array is known by its successor, which begins alike.
class LargeArrays {
 public:
  static constexpr std::uint64_t kSmallest = 64 << 10;
  static constexpr std::size_t kBeginning = 64;

  struct Array {
    Array(Index its_name, std::uint64_t its_size, std::string_view beginning)
        : hash(std::hash<std::string_view>()(beginning) + its_name), size(its_size) {}

    std::uint64_t hash, size;
  };

  void add(const Array& array) {
    if (arrays_.room() > 0) {
      arrays_.add(array);
    } else if (Array& other = arrays_[static_cast<Index>(scatter(++replaced_) % kMost)];
               other.size < array.size) {
      other = array;
    }
  }
  // After one to three steps of growth.
  bool has_successor_of(const Array& array) const {
    return std::any_of(arrays_.begin(), arrays_.end(), [&](const Array& other) {
      return other.hash == array.hash && other.size > array.size + array.size / 4 &&
             other.size < 9 * array.size;
    });
  }

 private:
  static constexpr Index kMost = 1024;

  ScratchList<Array> arrays_{kMost};
  std::uint64_t replaced_ = 0;
};

}  // namespace jvmpulse::hotspot::trace
