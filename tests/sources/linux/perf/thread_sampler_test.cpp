#include "sources/linux/perf/thread_sampler.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

#include "tests/support/tasks.h"

namespace jvmpulse {
namespace {

// A thread of this process that uses the CPU while it is told to.
class Spinner {
 public:
  explicit Spinner(bool spins) : spins_(spins ? 1 : 0) {
    tid_.wait(0);
    if (!spins) comes_true([this] { return sleeps(); });  // on its way there it would earn a clock
  }
  ~Spinner() {
    thread_.request_stop();
    spin(true);
  }

  int tid() const { return tid_; }
  void spin(bool spins) {
    spins_ = spins ? 1 : 0;
    spins_.notify_one();
  }

 private:
  // Its stat would say so a moment before it has left the CPU.
  bool sleeps() const {
    int call = 0;
    std::ifstream("/proc/self/task/" + std::to_string(tid()) + "/syscall") >> call;
    return call == SYS_futex;
  }

  std::atomic<int> spins_;  // waits on a bool share their futex, and wake each other
  std::atomic<int> tid_ = 0;
  std::jthread thread_{[this](const std::stop_token& stop) {
    tid_ = ::gettid();
    tid_.notify_one();
    while (!stop.stop_requested()) spins_.wait(0);
  }};
};

class ThreadSamplerTest : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto clock = ClockOpener(host_, kPeriod).open(::gettid(), ThreadClock::kSmallestRing); !clock)
      GTEST_SKIP() << "needs perf events: " << clock.problem().detail;
  }

  void start() {
    sampler_.emplace(host_, std::move(*TaskReader::open(*Process::open(host_, ::getpid()))), kPeriod,
                     [test = ::gettid()](int tid) { return tid != test; });
  }
  bool comes_to(const std::function<bool()>& condition) {
    return comes_true([&] {
      const StepBudget budget{.deadline = steady_now() + kLongWait};
      sampler_->drain(budget,
                      [&](int tid, const ThreadSample& sample) { samples_[tid] += !sample.stack.empty(); });
      sampler_->pass(budget);
      return condition();
    });
  }
  bool gets_samples(const Spinner& thread) {
    return comes_to([&] { return samples_[thread.tid()] >= 3; });
  }

  static constexpr std::chrono::milliseconds kPeriod{2};
  std::shared_ptr<const Host> host_ = *Host::open("/proc", "/sys");
  std::optional<ThreadSampler> sampler_;
  std::map<int, int> samples_;
};

TEST_F(ThreadSamplerTest, SamplesThreadsThatRunWakeOrStartAndNoOthers) {
  const Spinner runs(true);
  Spinner wakes(false);
  const Spinner sleeps(false);
  start();
  ASSERT_TRUE(gets_samples(runs));
  wakes.spin(true);
  ASSERT_TRUE(gets_samples(wakes));
  ASSERT_TRUE(gets_samples(Spinner(true)));
  const auto times = sampler_->times();
  EXPECT_EQ(times.at(sleeps.tid()).clocks, 0);
  EXPECT_EQ(times.at(::gettid()).clocks, 0);
  EXPECT_GT(times.at(::gettid()).unclocked.count(), 0);
  EXPECT_GT(times.at(runs.tid()).clocked, kPeriod);
  EXPECT_FALSE(sampler_->shortfall());
}

TEST_F(ThreadSamplerTest, GivesBackTheRingOfAThreadThatEnds) {
  const std::int64_t all = *host_->spare_ring_bytes;
  start();
  {
    const Spinner thread(true);
    ASSERT_TRUE(gets_samples(thread));
    EXPECT_LT(*host_->spare_ring_bytes, all);
  }
  EXPECT_TRUE(comes_to([&] { return *host_->spare_ring_bytes == all; }));
}

TEST_F(ThreadSamplerTest, TheLastRingGoesToAThreadThatNeedsItMore) {
  *host_->spare_ring_bytes = ThreadClock::kSmallestRing;
  Spinner first(true);
  Spinner second(false);
  start();
  ASSERT_TRUE(gets_samples(first));
  first.spin(false);
  second.spin(true);
  EXPECT_TRUE(gets_samples(second));
  EXPECT_EQ(*host_->spare_ring_bytes, 0);
}

TEST_F(ThreadSamplerTest, WithNoRoomAThreadKeepsItsTimeAndTheCauseIsGiven) {
  *host_->spare_ring_bytes = 0;
  const Spinner thread(true);
  start();
  ASSERT_TRUE(comes_to([&] { return sampler_->shortfall().has_value(); }));
  EXPECT_EQ(sampler_->shortfall()->reason, Reason::kTooLarge);
  EXPECT_GT(sampler_->times().at(thread.tid()).unclocked.count(), 0);
}

TEST(UndumpedMemory, IsMarkedToStayOutOfCoreDumps) {
  constexpr int kNoSuchAdvice = 999;
  if (::madvise(nullptr, 0, kNoSuchAdvice) == 0) GTEST_SKIP() << "needs madvise, which qemu-user ignores";
  const auto memory = UndumpedMemory::allocate(4096);
  const auto address = reinterpret_cast<std::uintptr_t>(memory.bytes().data());
  std::ifstream smaps("/proc/self/smaps");
  bool is_inside = false;
  for (std::string line; std::getline(smaps, line);) {
    std::uintptr_t start = 0;
    std::uintptr_t end = 0;
    char dash = 0;
    if (std::istringstream(line) >> std::hex >> start >> dash >> end && dash == '-')
      is_inside = start <= address && address < end;
    if (!is_inside || !line.starts_with("VmFlags:")) continue;
    EXPECT_THAT(line, testing::HasSubstr(" dd"));
    return;
  }
  FAIL() << "no such mapping";
}

}  // namespace
}  // namespace jvmpulse
