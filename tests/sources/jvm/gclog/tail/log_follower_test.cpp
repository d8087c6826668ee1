#include "sources/jvm/gclog/tail/log_follower.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <random>

#include "tests/support/files.h"

namespace jvmpulse {
namespace {

namespace fs = std::filesystem;

class LogFollowerTest : public testing::Test {
 protected:
  LocatedLog located(LogNames names = LogNames::written_as("gc.log")) const {
    return {.files = {std::make_shared<const Directory>(std::move(*Directory::open(tree.path()))), "./",
                      std::move(names)}};
  }

  LocatedLog own_ring() const {
    LocatedLog log = located(LogNames::of_openj9_file("gc.001.xml", true));
    log.writer_started = FileTime();
    return log;
  }

  std::string drain(LogFollower& follower) {
    std::string text;
    std::array<char, 1024> buffer;
    for (steps = 0; steps < 100'000; ++steps) {
      const auto piece = follower.next(buffer);
      if (!piece || piece->at_end) return text;
      text += piece->bytes;
      breaks += piece->after_break ? 1 : 0;
    }
    ADD_FAILURE() << "the end is never reached";
    return text;
  }

  void rename(const std::string& from, const std::string& to) const {
    fs::rename(tree.path(from), tree.path(to));
  }
  void age(const std::string& name, int seconds) const {
    fs::last_write_time(tree.path(name), fs::file_time_type::clock::now() - std::chrono::seconds(seconds));
  }

  // Writes numbered lines, rotates, and reads, in a seeded order, with at most two rotations between reads.
  void expect_each_byte_once(const LocatedLog& log, const std::function<std::string(int)>& rotate) {
    std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
    std::string name = rotate(0);
    LogFollower follower(log);
    std::string read = drain(follower);
    for (int step = 0, rotations = 0, unread_files = 0; step < 2000; ++step) {
      write(name, fmt::format("line {}\n", step));
      if (random() % 4 == 0) {
        name = rotate(++rotations);
        ++unread_files;
      }
      if (unread_files < 2 && random() % 5 != 0) continue;
      read += drain(follower);
      unread_files = 0;
    }
    EXPECT_EQ(read + drain(follower), written);
    EXPECT_EQ(breaks, 0);
  }

  void write(const std::string& name, const std::string& text) {
    tree.append(name, text);
    written += text;
  }

  const FileTree tree;
  std::string written;
  int breaks = 0;
  int steps = 0;
};

TEST_F(LogFollowerTest, ReadsEachByteOnceThroughUnifiedRotation) {
  expect_each_byte_once(located(), [&](int rotation) {
    if (rotation > 0) rename("gc.log", fmt::format("gc.log.{}", (rotation - 1) % 4));
    tree.write("gc.log", "");
    return "gc.log";
  });
}

TEST_F(LogFollowerTest, ReadsEachByteOnceThroughTheKubeletsRotation) {
  expect_each_byte_once(located(), [&](int rotation) {
    const auto name_at = [](int number) { return fmt::format("gc.log.20260101-{:06}", number); };
    if (rotation > 0) rename("gc.log", name_at(rotation));
    if (rotation > 4) tree.remove(name_at(rotation - 4));
    tree.write("gc.log", "");
    return "gc.log";
  });
}

TEST_F(LogFollowerTest, ADatedBackupIsNotReadAgain) {
  tree.write("gc.log", "one\ntwo\n");
  tree.write("gc.log-20260101", "one\n");
  LogFollower follower(located());
  EXPECT_EQ(drain(follower), "one\ntwo\n");
  tree.write("gc.log-20260102", "one\ntwo\n");
  age("gc.log-20260102", 5);
  rename("gc.log", "gc.log.0");
  tree.write("gc.log", "three\n");
  EXPECT_EQ(drain(follower), "three\n");
}

TEST_F(LogFollowerTest, ReadsEachByteOnceThroughJdk8Rotation) {
  expect_each_byte_once(located(), [&](int rotation) {
    const std::string done = fmt::format("gc.log.{}", (rotation + 3) % 4);
    const std::string next = fmt::format("gc.log.{}", rotation % 4);
    if (rotation > 0) rename(done + ".current", done);
    tree.write(next + ".current", "");
    tree.remove(next);
    return next + ".current";
  });
}

TEST_F(LogFollowerTest, ReadsEachByteOnceThroughARingThatIsTruncatedInPlace) {
  for (const bool writer_is_known : {true, false}) {
    const std::string stem = writer_is_known ? "own" : "other";
    LocatedLog log = located(LogNames::of_openj9_file(stem + ".001.xml", true));
    if (writer_is_known) log.writer_started = FileTime();
    written.clear();
    expect_each_byte_once(log, [&](int rotation) {
      const auto name_at = [&](int number) { return fmt::format("{}.{:03}.xml", stem, number % 4 + 1); };
      if (rotation > 0) write(name_at(rotation - 1), "</verbosegc>\n");
      tree.write(name_at(rotation), "");
      return name_at(rotation);
    });
  }
}

TEST_F(LogFollowerTest, TheBacklogIsReadInTheOrderWrittenAndLeavesOutAnEarlierJvm) {
  for (const auto& [name, seconds] :
       {std::pair{"gc.log.0", 20}, {"gc.log.1", 500}, {"gc.log.2", 30}, {"gc.log", 10}}) {
    tree.write(name, fmt::format("{} ", name));
    age(name, seconds);
  }
  tree.write("gc.log.3.gz", "compressed");
  LocatedLog log = located();
  log.writer_started = std::chrono::system_clock::now() - std::chrono::seconds(100);
  LogFollower follower(log);
  EXPECT_FALSE(follower.caught_up());
  EXPECT_EQ(drain(follower), "gc.log.2 gc.log.0 gc.log ");
  EXPECT_TRUE(follower.caught_up());
}

TEST_F(LogFollowerTest, ALongBacklogKeepsItsHeaderAndItsEnd) {
  tree.write("gc.log.0", "oldest\n");
  tree.write("gc.log", "header\n" + std::string(20000, 'x') + "newest\n");
  LogFollower follower(located(), 7);
  std::array<char, 8192> buffer;
  EXPECT_EQ(follower.next(buffer)->bytes, "header\n");
  EXPECT_EQ(follower.bytes_behind(), 7U);
  const auto piece = follower.next(buffer);
  EXPECT_EQ(piece->bytes, "newest\n");
  EXPECT_EQ(piece->skipped_bytes, 20007U);
}

TEST_F(LogFollowerTest, NoticesATruncationAfterWhichTheFileHasGrownBack) {
  tree.write("gc.log", "first run\n");
  LogFollower follower(located());
  drain(follower);
  tree.write("gc.log", "the second run is longer\n");
  EXPECT_EQ(drain(follower), "the second run is longer\n");
  EXPECT_EQ(breaks, 1);
}

TEST_F(LogFollowerTest, TakesWhatItMissedFromLogrotatesCopy) {
  tree.write("gc.log", "one\n");
  LogFollower follower(located());
  drain(follower);
  tree.write("gc.log.1", "one\ntwo\n");
  tree.write("gc.log", "three\n");
  EXPECT_EQ(drain(follower), "two\nthree\n");
  rename("gc.log.1", "gc.log.2");
  tree.write("gc.log.1", "thr");
  tree.write("gc.log", "four\n");
  EXPECT_EQ(drain(follower), "four\n");
}

TEST_F(LogFollowerTest, LeapsOverAHole) {
  tree.write("gc.log", "one\n");
  LogFollower follower(located());
  drain(follower);
  std::ofstream(tree.path("gc.log")).seekp(std::streamoff{5} << 30) << "two\n";
  EXPECT_EQ(drain(follower), "two\n");
  EXPECT_LT(steps, 100);
}

TEST_F(LogFollowerTest, StaysWithAFileThatIsRenamedOrDeletedUnderItsWriter) {
  std::ofstream jvm(tree.path("gc.log"));
  LogFollower follower(located());
  drain(follower);
  rename("gc.log", "gc.log.1");
  tree.write("gc.log", "");
  jvm << "renamed\n" << std::flush;
  EXPECT_EQ(drain(follower), "renamed\n");
  tree.remove("gc.log.1");
  jvm << "deleted\n" << std::flush;
  EXPECT_EQ(drain(follower), "deleted\n");
  tree.append("gc.log", "reopened\n");
  EXPECT_EQ(drain(follower), "reopened\n");
}

TEST_F(LogFollowerTest, CountsABreakWhenTheRingOvertakesIt) {
  tree.write("gc.log", "one\n");
  LogFollower follower(located());
  drain(follower);
  for (const char* text : {"lost\n", "three\n", "four\n"}) {
    rename("gc.log", "gc.log.0");
    tree.write("gc.log", text);
  }
  EXPECT_EQ(drain(follower), "three\nfour\n");
  EXPECT_EQ(breaks, 1);
}

TEST_F(LogFollowerTest, KeepsToItsOwnJvmInASharedRing) {
  tree.write("gc.001.xml", "a killed JVM\n");
  tree.write("gc.002.xml", "ours </verbosegc>\n");
  tree.write("gc.003.xml", "ours\n");
  tree.write("gc.005.xml", "a neighbour\n");
  LocatedLog log = own_ring();
  log.open_file = log.files.find("gc.003.xml")->id;
  LogFollower follower(log);
  EXPECT_EQ(drain(follower), "ours </verbosegc>\nours\n");
  tree.append("gc.005.xml", "goes on\n");
  tree.append("gc.003.xml", "</verbosegc>\n");
  tree.write("gc.004.xml", "ours again\n");
  EXPECT_EQ(drain(follower), "</verbosegc>\nours again\n");
}

}  // namespace
}  // namespace jvmpulse
