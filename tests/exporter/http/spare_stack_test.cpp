#include "exporter/http/spare_stack.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <thread>

namespace jvmpulse {
namespace {

TEST(SpareStack, GoesBackToTheKernelAndLeavesWhatIsInUse) {
  std::thread([] {
    const volatile int in_use = 7;
    const auto page = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
    char* const here = static_cast<char*>(__builtin_frame_address(0));
    char* const deep = here - reinterpret_cast<std::uintptr_t>(here) % page - 16 * page;
    const auto is_resident = [&] {
      unsigned char state = 0;
      EXPECT_EQ(::mincore(deep, 1, &state), 0);
      return (state & 1U) != 0;
    };
    *static_cast<volatile char*>(deep) = 1;
    EXPECT_TRUE(is_resident());
    release_spare_stack();
    EXPECT_FALSE(is_resident());
    EXPECT_EQ(in_use, 7);
  }).join();
}

}  // namespace
}  // namespace jvmpulse
