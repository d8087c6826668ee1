#pragma once

#include <cstdint>
#include <string_view>

#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot {

// HotSpot's numbers of one to five bytes. Each byte is a digit in base 64, and one under 192 is the last.
// Reading past the end throws.
class NumberStream {
 public:
  static constexpr std::size_t kLongestNumber = 5;

  // From JDK 21, each byte of a number is stored plus 1.
  static std::uint32_t bias_of(const VmTables& tables) {
    return tables.find({"InstanceKlass::_fieldinfo_stream"}) ? 1 : 0;
  }

  NumberStream(std::string_view bytes, std::uint32_t bias) : rest_(bytes), bias_(bias) {}

  std::uint32_t take_byte() {
    const std::uint32_t byte = value_at<std::uint8_t>(rest_, 0);
    rest_.remove_prefix(1);
    return byte;
  }
  std::uint32_t take() {
    std::uint32_t number = 0;
    for (unsigned shift = 0; shift <= 24; shift += 6) {
      const std::uint32_t byte = take_byte();
      number += (byte - bias_) << shift;
      if (byte < 192) break;
    }
    return number;
  }
  // In two's complement.
  std::uint32_t take_signed() {
    const std::uint32_t number = take();
    return (number >> 1U) ^ (0U - (number & 1U));
  }

 private:
  std::string_view rest_;
  std::uint32_t bias_;
};

}  // namespace jvmpulse::hotspot
