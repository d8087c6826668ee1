#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "base/file.h"

namespace jvmpulse {

// An owned mapping that a core dump leaves out, for bytes of another process's stacks.
class UndumpedMemory {
 public:
  // Zeroed, and resident only where it is touched. Throws std::bad_alloc.
  static UndumpedMemory allocate(std::size_t size);
  // Empty if the kernel refuses, with errno set.
  static UndumpedMemory share(const Descriptor& file, std::size_t size);

  UndumpedMemory(UndumpedMemory&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  UndumpedMemory& operator=(UndumpedMemory&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~UndumpedMemory();

  std::span<char> bytes() const { return bytes_; }

 private:
  UndumpedMemory(std::size_t size, int flags, int descriptor);

  std::span<char> bytes_;
};

}  // namespace jvmpulse
