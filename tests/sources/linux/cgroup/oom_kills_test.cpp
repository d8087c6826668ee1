#include "sources/linux/cgroup/oom_kills.h"

#include <string>

#include "tests/sources/linux/cgroup/node_fixture.h"

namespace jvmpulse {
namespace {

class OomKillWitnessTest : public NodeFixture {
 protected:
  using Verdict = OomKillReader::Verdict;

  OomKillWitnessTest() {
    place_in("0::/pod/app\n");
    copy_captured("pod", "pod");
    copy_captured("container", "pod/app");
  }

  void count_kills(const std::string& cgroup) const {
    write(cgroup + "/memory.events", "oom 1\noom_kill 2\n");
  }
  void live(OomKillReader& witness, int seconds) {
    for (int tick = 0; tick < seconds; ++tick) {
      machine.advance(std::chrono::seconds(1));
      witness.note_alive();
    }
  }
};

TEST_F(OomKillWitnessTest, AKillCountsWhileItsVictimDiesAndNotLongAfter) {
  OomKillReader witness(*machine.open(100));
  live(witness, 10);
  EXPECT_EQ(witness.verdict(), Verdict::kNoKill);
  count_kills("pod/app");
  live(witness, 2);
  EXPECT_EQ(witness.verdict(), Verdict::kKillInCgroup);
  live(witness, 5);
  EXPECT_EQ(witness.verdict(), Verdict::kNoKill);
}

TEST_F(OomKillWitnessTest, ThePodsCountSpeaksOnlyOnceTheContainersCgroupHasGone) {
  OomKillReader witness(*machine.open(100));
  count_kills("pod");
  machine.end(100);
  EXPECT_EQ(witness.verdict(), Verdict::kNoKill);
  machine.tree.remove("sys/fs/cgroup/pod/app");
  EXPECT_EQ(witness.verdict(), Verdict::kKillInParent);
  machine.tree.remove("sys/fs/cgroup/pod");
  EXPECT_EQ(witness.verdict(), Verdict::kUnknown);
}

TEST_F(OomKillWitnessTest, V1CountsInTheVictimsCgroupAlone) {
  mount_v1_beside_v2();
  place_in("4:memory:/app\n0::/\n");
  write("memory/memory.oom_control", "oom_kill 0\n");
  write("memory/app/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 4\n");
  OomKillReader witness(*machine.open(100));
  write("memory/app/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 5\n");
  EXPECT_EQ(witness.verdict(), Verdict::kKillInCgroup);
  machine.tree.remove("sys/fs/cgroup/memory/app");
  EXPECT_EQ(witness.verdict(), Verdict::kUnknown);
}

}  // namespace
}  // namespace jvmpulse
