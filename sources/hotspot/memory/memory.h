#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/file.h"

namespace jvmpulse::hotspot {

// A place in another process.
using Address = std::uint64_t;

struct Extent {
  Address address = 0;
  std::size_t size = 0;

  bool operator==(const Extent&) const = default;
};

// The memory of a JVM, or an image of one. There is no way to write to it. Any thread may read it.
class Memory {
 public:
  virtual ~Memory() = default;

  // Copies the extents in order, back to back, until one cannot be read. Returns how many were copied whole.
  virtual std::size_t read(std::span<const Extent> extents, std::span<char> into) const = 0;
  // Reads one extent, and only ever from this very process. False if it cannot be read whole.
  virtual bool read_own(Address address, std::span<char> into) const = 0;
  // False once the JVM has ended or become another program. read() may go by pid, so ask before and after it.
  virtual bool is_still_the_jvm() const = 0;
  // The file that has the name from which libjvm.so was loaded; null if there is none that may be read.
  virtual const File* library_file() const = 0;
};

}  // namespace jvmpulse::hotspot
