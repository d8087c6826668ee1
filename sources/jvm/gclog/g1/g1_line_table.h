#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sources/jvm/gclog/g1/g1_lines.h"

namespace jvmpulse {

/// Finds the entry whose words begin a line. Most lines of a detailed log match none, so entries are chained
/// by a hash of their first four bytes and a miss usually costs one look-up.
template <std::size_t kSize>
class G1LineTable {
 public:
  constexpr explicit G1LineTable(const std::array<G1Line, kSize>& lines) : lines_(lines) {
    first_.fill(kSize);
    for (std::size_t i = kSize; i-- > 0;) {
      std::uint8_t& first = first_[bucket_of(lines[i].words)];
      next_[i] = first;
      first = static_cast<std::uint8_t>(i);
    }
  }

  const G1Line* match(std::string_view& line) const {
    if (line.size() < kHashedBytes) return nullptr;
    for (std::size_t i = first_[bucket_of(line)]; i < kSize; i = next_[i]) {
      if (!line.starts_with(lines_[i].words)) continue;
      line.remove_prefix(lines_[i].words.size());
      return &lines_[i];
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t kHashedBytes = 4;

  static constexpr std::uint8_t bucket_of(std::string_view text) {
    return static_cast<std::uint8_t>(text[0] * 61 + text[1] * 19 + text[2] * 5 + text[3]);
  }

  std::array<G1Line, kSize> lines_;
  std::array<std::uint8_t, 256> first_{};
  std::array<std::uint8_t, kSize> next_{};
};

}  // namespace jvmpulse
