#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace jvmpulse::hotspot {

// A place in another process.
using Address = std::uint64_t;

struct Extent {
  Address address = 0;
  std::size_t size = 0;

  bool operator==(const Extent&) const = default;
};

// The memory of a JVM, or an image of one. There is no way to write to it.
class Memory {
 public:
  virtual ~Memory() = default;

  // Copies the extents in order, back to back, until one cannot be read. Returns how many were copied whole.
  virtual std::size_t read(std::span<const Extent> extents, std::span<char> into) const = 0;
};

}  // namespace jvmpulse::hotspot
