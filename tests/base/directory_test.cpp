#include "base/directory.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <random>
#include <thread>

#include "tests/support/files.h"

namespace jvmpulse {
namespace {

// For the calling thread alone.
bool refuse_openat2(unsigned error) {
  std::array<sock_filter, 4> filter{
      {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat2, 0, 1),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{filter.size(), filter.data()};
  return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

TEST(Directory, ReadingAFileLeavesItsAccessTime) {
  const FileTree tree{{"gc.log", "text"}};
  const std::array<timespec, 2> accessed_and_changed{{{.tv_sec = 1}, {.tv_sec = 2}}};
  ASSERT_EQ(::utimensat(AT_FDCWD, tree.path("gc.log").c_str(), accessed_and_changed.data(), 0), 0);
  const auto folder = Directory::open(tree.path());
  EXPECT_EQ(folder->read_file("gc.log", 100).optional(), "text");
  EXPECT_EQ(folder->status("gc.log")->st_atim.tv_sec, 1);
}

class RootWithoutOpenat2 : public testing::TestWithParam<unsigned> {
 protected:
  RootWithoutOpenat2() {
    tree_.link("root/absolute", "/var/log");
    tree_.link("root/var/relative", "log/gc.log");
    tree_.link("root/var/up", "../../..");
    tree_.link("root/host", tree_.path());
    tree_.link("root/loop", "loop");
  }

  void SetUp() override {
    if (::prctl(PR_GET_SECCOMP) < 0) GTEST_SKIP() << "needs seccomp, which qemu-user lacks";
  }

  std::vector<std::string> read_each(const std::vector<std::string>& paths) const {
    const auto root = Directory::open(tree_.path())->as_root("root");
    std::vector<std::string> answers;
    for (const std::string& path : paths) {
      const auto text = root->read_file(path);
      const auto link = root->read_link(path);
      answers.push_back((text ? *text : std::string(describe(text.problem().reason).name)) +
                        (link ? " -> " + *link : ""));
    }
    return answers;
  }

  std::vector<std::string> read_each_under_filter(const std::vector<std::string>& paths) const {
    std::vector<std::string> answers;
    std::thread([&] {
      ASSERT_TRUE(refuse_openat2(GetParam()));
      answers = read_each(paths);
    }).join();
    return answers;
  }

 private:
  FileTree tree_{{"file", "outside"}, {"root/file", "inside"}, {"root/var/log/gc.log", "log"}};
};

TEST_P(RootWithoutOpenat2, FollowsLinksAndStaysInside) {
  EXPECT_EQ(read_each_under_filter({"/absolute/gc.log", "var/relative", "../file", "/var/up/file",
                                    "/host/file", "/absolute/../../file", "/loop/file"}),
            (std::vector<std::string>{"log", "log -> log/gc.log", "inside", "inside", "not_found", "inside",
                                      "read_error"}));
}

TEST_P(RootWithoutOpenat2, AnswersAsTheKernelDoesForAnyPath) {
  const std::array steps{"",     ".",        "..",       "var", "log",  "gc.log",
                         "file", "absolute", "relative", "up",  "host", "loop"};
  std::mt19937 random(1);
  std::vector<std::string> paths(3000);
  for (std::string& path : paths) {
    for (auto left = 1 + random() % 4; left > 0; --left)
      path.append("/").append(steps.at(random() % steps.size()));
  }
  const auto expected = read_each(paths);
  const auto answers = read_each_under_filter(paths);
  for (std::size_t index = 0; index < paths.size(); ++index)
    ASSERT_EQ(answers.at(index), expected[index]) << paths[index];
}

INSTANTIATE_TEST_SUITE_P(Refusals, RootWithoutOpenat2, testing::Values(ENOSYS, EPERM));

}  // namespace
}  // namespace jvmpulse
