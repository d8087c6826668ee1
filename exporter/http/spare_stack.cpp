#include "exporter/http/spare_stack.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>

namespace jvmpulse {

void release_spare_stack() {
  constexpr std::ptrdiff_t kRoomForThisCall = 1024;
  pthread_attr_t attributes;
  if (::pthread_getattr_np(::pthread_self(), &attributes) != 0) return;
  void* lowest = nullptr;
  std::size_t size = 0;
  ::pthread_attr_getstack(&attributes, &lowest, &size);
  ::pthread_attr_destroy(&attributes);

  const std::ptrdiff_t page = ::sysconf(_SC_PAGESIZE);
  const std::ptrdiff_t spare =
      static_cast<char*>(__builtin_frame_address(0)) - static_cast<char*>(lowest) - kRoomForThisCall;
  if (spare >= page) ::madvise(lowest, static_cast<std::size_t>(spare / page * page), MADV_DONTNEED);
}

}  // namespace jvmpulse
