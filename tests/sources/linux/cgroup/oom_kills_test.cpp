#include "sources/linux/cgroup/oom_kills.h"

#include <string>

#include "tests/sources/linux/cgroup/node_fixture.h"

namespace jvmpulse {
namespace {

class OomKillReaderTest : public NodeFixture {
 protected:
  using Verdict = OomKillReader::Verdict;

  OomKillReaderTest() {
    place_in("0::/pod/app\n");
    copy_captured("pod", "pod");
    copy_captured("container", "pod/app");
  }

  void count_kills(const std::string& cgroup) const {
    write(cgroup + "/memory.events", "oom 1\noom_kill 2\n");
  }
  void live(OomKillReader& reader, int seconds) {
    for (int tick = 0; tick < seconds; ++tick) {
      machine.advance(std::chrono::seconds(1));
      reader.note_alive();
    }
  }
};

TEST_F(OomKillReaderTest, AKillCountsWhileItsVictimDiesAndNotLongAfter) {
  OomKillReader reader(*machine.open(100));
  live(reader, 10);
  EXPECT_EQ(reader.verdict(), Verdict::kNoKill);
  count_kills("pod/app");
  live(reader, 2);
  EXPECT_EQ(reader.verdict(), Verdict::kKillInCgroup);
  live(reader, 5);
  EXPECT_EQ(reader.verdict(), Verdict::kNoKill);
}

TEST_F(OomKillReaderTest, ThePodsCountSpeaksOnlyOnceTheContainersCgroupHasGone) {
  OomKillReader reader(*machine.open(100));
  count_kills("pod");
  machine.end(100);
  EXPECT_EQ(reader.verdict(), Verdict::kNoKill);
  machine.tree.remove("sys/fs/cgroup/pod/app");
  EXPECT_EQ(reader.verdict(), Verdict::kKillInParent);
  machine.tree.remove("sys/fs/cgroup/pod");
  EXPECT_EQ(reader.verdict(), Verdict::kUnknown);
}

TEST_F(OomKillReaderTest, UnderCrunThePodIsTwoLevelsUp) {
  const std::string scope = "pod/crio-" + std::string(64, 'a') + ".scope";
  place_in("0::/" + scope + "/container\n");
  copy_captured("container", scope);
  copy_captured("container", scope + "/container");
  OomKillReader reader(*machine.open(100));
  machine.tree.remove("sys/fs/cgroup/" + scope);
  EXPECT_EQ(reader.verdict(), Verdict::kNoKill);
  count_kills("pod");
  EXPECT_EQ(reader.verdict(), Verdict::kKillInParent);
}

TEST_F(OomKillReaderTest, V1CountsInTheVictimsCgroupAlone) {
  mount_v1_beside_v2();
  place_in("4:memory:/app\n0::/\n");
  write("memory/memory.oom_control", "oom_kill 0\n");
  write("memory/app/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 4\n");
  OomKillReader reader(*machine.open(100));
  write("memory/app/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 5\n");
  EXPECT_EQ(reader.verdict(), Verdict::kKillInCgroup);
  machine.tree.remove("sys/fs/cgroup/memory/app");
  EXPECT_EQ(reader.verdict(), Verdict::kUnknown);
}

}  // namespace
}  // namespace jvmpulse
