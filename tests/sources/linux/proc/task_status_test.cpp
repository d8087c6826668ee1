#include <gtest/gtest.h>
#include <unistd.h>

#include "sources/linux/proc/confinement.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

TEST(TaskStatus, TellsAKernelThreadFromAZombie) {
  EXPECT_TRUE(parse_task_status("Name:\tkthreadd\nState:\tS (sleeping)\nThreads:\t1\n", 4096)->kernel_thread);
  const auto zombie = parse_task_status("Name:\tjava\nState:\tZ (zombie)\nThreads:\t1\n", 4096);
  EXPECT_FALSE(zombie->kernel_thread);
  EXPECT_TRUE(zombie->ended());
  EXPECT_FALSE(parse_task_status("Name:\tjava\n", 4096));
}

TEST(TaskStatus, StandsInForTheStatOfALiveProcess) {
  Process process = std::move(*Process::open(*Host::open("/proc", "/sys"), ::getpid()));
  TaskStat before;
  while (before.user + before.system < 100ms) before = *process.read_stat();
  process.directory.withhold(takes_right_to_trace);
  ASSERT_TRUE(process.directory.read_kernel_file("stat").failed_with(Reason::kPermissionDenied));

  const TaskStat told = *process.read_stat();
  const TaskStat after = *read_task_stat(process.host->procfs, "self/stat");
  EXPECT_EQ(told.comm, after.comm);
  EXPECT_EQ(told.threads, after.threads);
  EXPECT_EQ(told.started, after.started);
  EXPECT_GT(told.resident_pages, after.resident_pages / 2);
  EXPECT_LT(told.resident_pages, after.resident_pages * 2);
  EXPECT_GE(told.user + told.system, before.user + before.system);
  EXPECT_LE(told.user + told.system, after.user + after.system + 2 * ClockTicks(1));
}

}  // namespace
}  // namespace jvmpulse
