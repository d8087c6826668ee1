#include <gmock/gmock.h>

#include "sources/linux/proc/process_source.h"
#include "tests/sources/linux/cgroup/node_fixture.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

// A JVM with so many threads that its cgroup's counter is worth having.
class CrowdedProcess : public NodeFixture {
 protected:
  CrowdedProcess() {
    place_in("0::/app\n");
    for (int tid = 0; tid < ProcessProbe::kManyThreads; ++tid) machine.spawn(100, 1000 + tid, "worker");
    source.emplace(machine.open(100));
    source->probe();
    for (int reading = 0; reading < 3; ++reading) read_after(100ms);
  }

  void work(std::chrono::microseconds own, std::chrono::microseconds of_neighbour) {
    machine.run(100, 100, own);
    machine.advance(1s);
    in_cgroup_ += own + of_neighbour;
    write("app/cpu.stat", "usage_usec " + std::to_string(in_cgroup_.count()) + "\n");
  }
  bool probe_after(std::chrono::microseconds own, std::chrono::microseconds of_neighbour = {}) {
    work(own, of_neighbour);
    return source->probe();
  }
  std::vector<CpuBeat> read_after(std::chrono::microseconds own) {
    work(own, {});
    return source->read()->beats;
  }

  std::optional<ProcessSource> source;

 private:
  std::chrono::microseconds in_cgroup_ = 7s;
};

TEST_F(CrowdedProcess, AloneInItsCgroupItHasItsBeatsFromThere) {
  EXPECT_FALSE(probe_after(80ms));
  EXPECT_FALSE(probe_after(120ms, 5ms));
  const auto beats = read_after(100ms);
  ASSERT_EQ(beats.size(), 2U);
  EXPECT_EQ(beats[1].cpu - beats[0].cpu, 125ms);
}

TEST_F(CrowdedProcess, ANeighboursBurstIsNeverTakenForItsOwn) {
  EXPECT_TRUE(probe_after(100ms, 900ms));
  EXPECT_THAT(read_after(100ms), testing::IsEmpty());
  EXPECT_FALSE(probe_after(100ms, 900ms)) << "the cgroup is no longer asked";
  EXPECT_EQ(read_after(100ms).size(), 1U);
}

TEST_F(CrowdedProcess, AReadingJustAfterABeatTakesItsPlace) {
  EXPECT_FALSE(probe_after(100ms));
  machine.advance(50ms);
  EXPECT_THAT(source->read()->beats, testing::IsEmpty());
}

}  // namespace
}  // namespace jvmpulse
