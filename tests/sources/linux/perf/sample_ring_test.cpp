#include "sources/linux/perf/sample_ring.h"

#include <gtest/gtest.h>
#include <linux/perf_event.h>

#include <array>
#include <cstring>
#include <string>
#include <vector>

namespace jvmpulse {
namespace {

// Writes as the kernel does.
class SampleRingTest : public testing::Test {
 protected:
  static constexpr std::size_t kSize = 256;

  void write(std::uint32_t type, const std::vector<std::uint64_t>& words) {
    const perf_event_header header{type, 0, static_cast<std::uint16_t>(8 + 8 * words.size())};
    std::string bytes(header.size, '\0');
    std::memcpy(bytes.data(), &header, sizeof header);
    std::memcpy(bytes.data() + sizeof header, words.data(), 8 * words.size());
    for (const char byte : bytes) mapping_.records[mapping_.control.data_head++ % kSize] = byte;
  }
  void write_sample(std::uint64_t pc, std::uint64_t filled = 16) {
    const ThreadSample registers{.fp = 1, .sp = 2, .pc = pc, .r13 = 4};
    std::vector<std::uint64_t> words{PERF_SAMPLE_REGS_ABI_64};
    for (const SampledRegister& each : sampled_registers()) words.push_back(registers.*each.value);
    words.insert(words.end(), {24, 0x6161616161616161, 0x6262626262626262, 0x6363636363636363, filled});
    write(PERF_RECORD_SAMPLE, words);
  }
  std::optional<ThreadSample> front() { return ring_.front(scratch_); }

  struct Mapping {
    perf_event_mmap_page control;
    std::array<char, kSize> records;
  } mapping_{};
  SampleRing ring_{{reinterpret_cast<char*>(&mapping_), sizeof mapping_}, kSize};
  std::vector<char> scratch_ = std::vector<char>(SampleRing::kLargestRecord);
};

TEST_F(SampleRingTest, GivesEachSampleWholeAsTheRingWrapsAround) {
  for (std::uint64_t pc = 100; pc < 140; ++pc) {
    EXPECT_FALSE(front());
    write_sample(pc);
    const ThreadSample sample = front().value();
    EXPECT_EQ((std::vector{sample.fp, sample.sp, sample.pc, sample.r13}),
              (std::vector<std::uint64_t>{1, 2, pc, 4}));
    EXPECT_EQ(sample.stack, "aaaaaaaabbbbbbbb");
    EXPECT_LT(mapping_.control.data_tail, mapping_.control.data_head) << "the kernel could overwrite it";
    ring_.pop();
    EXPECT_EQ(mapping_.control.data_tail, mapping_.control.data_head);
  }
}

TEST_F(SampleRingTest, CountsLossesAndSkipsOtherRecords) {
  write(PERF_RECORD_LOST, {9, 5});
  write(PERF_RECORD_THROTTLE, {1, 2, 3});
  write_sample(7);
  EXPECT_EQ(front().value().pc, 7);
  EXPECT_EQ(ring_.lost(), 5);
}

TEST_F(SampleRingTest, NeverGivesMoreOfAStackThanTheRecordHas) {
  write_sample(7, 1'000'000);
  EXPECT_EQ(front().value().stack.size(), 24);
  ring_.pop();
  write(PERF_RECORD_SAMPLE, {PERF_SAMPLE_REGS_ABI_NONE, 0});
  EXPECT_EQ(front().value().stack, "");
}

TEST_F(SampleRingTest, StopsAtARecordWithNoSize) {
  mapping_.control.data_head = 64;
  EXPECT_FALSE(front());
}

}  // namespace
}  // namespace jvmpulse
