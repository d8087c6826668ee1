#include "sources/linux/perf/undumped_memory.h"

#include <sys/mman.h>

#include <new>

namespace jvmpulse {

UndumpedMemory::UndumpedMemory(std::size_t size, int flags, int descriptor) {
  void* const start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, descriptor, 0);
  if (start == MAP_FAILED) return;
  ::madvise(start, size, MADV_DONTDUMP);
  bytes_ = {static_cast<char*>(start), size};
}

UndumpedMemory::~UndumpedMemory() {
  if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
}

UndumpedMemory UndumpedMemory::allocate(std::size_t size) {
  UndumpedMemory memory(size, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (memory.bytes_.empty()) throw std::bad_alloc();
  return memory;
}

UndumpedMemory UndumpedMemory::share(const Descriptor& file, std::size_t size) {
  return {size, MAP_SHARED, file.number()};
}

}  // namespace jvmpulse
