#include "exporter/discovery/process_scanner.h"

#include <gtest/gtest.h>

#include <thread>

#include "tests/support/stopped_child.h"

namespace jvmpulse {
namespace {

TEST(ProcessScanner, SeesARealNewProcessAtOnceButNoNewThread) {
  ProcessScanner scanner(*Host::open("/proc", "/sys"));
  ASSERT_TRUE(scanner.scan({}));
  const StoppedChild child;
  std::thread([&] {
    const auto sightings = scanner.scan({});
    std::set<int> pids;
    for (const auto& sighting : *sightings) pids.insert(sighting.pid);
    EXPECT_TRUE(pids.contains(child.pid()));
    EXPECT_FALSE(pids.contains(::gettid()));
  }).join();
}

}  // namespace
}  // namespace jvmpulse
