#include "sources/hotspot/stacks/socket_peers.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/syscall.h>

#include "tests/sources/hotspot/memory_image.h"

namespace jvmpulse::hotspot {
namespace {

TEST(AwaitedDescriptor, IsTheFirstArgumentOrTheOnlyOneThatIsPolled) {
  MemoryImage memory;
  const Address list = memory.word(42);
  const auto awaited = [&](int call, std::uint64_t first, std::uint64_t second) {
    return awaited_descriptor(
        fmt::format("{} {:#x} {:#x} 0x0 0x0 0x0 0x0 0x7ffc 0x7f12\n", call, first, second), memory);
  };
  EXPECT_EQ(awaited(SYS_recvfrom, 26, list), 26);
  EXPECT_EQ(awaited(SYS_ppoll, list, 1), 42);
  EXPECT_EQ(awaited(SYS_ppoll, list, 2), std::nullopt);
  EXPECT_EQ(awaited(SYS_ppoll, 0, 1), std::nullopt);
  EXPECT_EQ(awaited(SYS_accept, 26, 1), std::nullopt);
  EXPECT_EQ(awaited_descriptor("running\n", memory), std::nullopt);
  EXPECT_EQ(awaited_descriptor("-1 0x7ffc 0x7f12\n", memory), std::nullopt);
}

}  // namespace
}  // namespace jvmpulse::hotspot
