#include "exporter/discovery/process_scanner.h"

#include <gtest/gtest.h>

#include <algorithm>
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

TEST(ProcessScanner, SeesAnOldProcessThatWakesAndBecomesAnotherProgram) {
  std::chrono::nanoseconds now{};
  ProcessScanner scanner(*Host::open("/proc", "/sys", [&] { return now; }));
  const StoppedChild child([] { ::execlp("sleep", "sleep", "600", nullptr); });
  const auto name_after_a_round = [&]() -> std::string {
    now += ProcessScanner::kLongestRound;
    const auto sightings = scanner.scan({});
    const auto found = std::ranges::find(*sightings, child.pid(), &ProcessScanner::Sighting::pid);
    return found == sightings->end() ? "" : found->stat.comm;
  };
  EXPECT_NE(name_after_a_round(), "");
  EXPECT_EQ(name_after_a_round(), "");
  ::kill(child.pid(), SIGCONT);
  while (name_after_a_round() != "sleep") ASSERT_EQ(::waitpid(child.pid(), nullptr, WNOHANG), 0);
}

}  // namespace
}  // namespace jvmpulse
