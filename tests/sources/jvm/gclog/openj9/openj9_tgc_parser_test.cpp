#include <gtest/gtest.h>

#include "sources/jvm/gclog/gc_log_reader.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

class OpenJ9Tgc : public testing::Test {
 protected:
  static GcLogBatch read_bytewise(const std::string& log) {
    GcLogReader reader;
    for (const char byte : log) {
      reader.feed({&byte, 1});
      reader.settle();
    }
    reader.finish();
    return reader.take();
  }

  const std::string log_ = read_text(source_path("tests/fuzz/seeds/openj9_tgc/scavenge.txt"));
};

TEST_F(OpenJ9Tgc, ReadsTheSlicesAndThePrintedFactor) {
  const GcLogBatch batch = read_bytewise(log_);
  EXPECT_EQ(batch.info.format, GcLogFormat::kOpenJ9Tgc);
  ASSERT_EQ(batch.scavenges.size(), 1U);
  const ScavengeHistory& scavenge = batch.scavenges[0];
  EXPECT_EQ(scavenge.number, 7);
  EXPECT_EQ(scavenge.factor, 0.3125);
  EXPECT_FALSE(scavenge.concurrent);
  ASSERT_EQ(scavenge.slices.size(), 2U);
  const auto [idle, active, copied, scanned, updates, factor] = scavenge.slices[1];
  EXPECT_EQ((std::vector{idle, active, copied, scanned, updates, factor}),
            (std::vector<double>{2, 4, 1600, 6400, 16, 0.125}));
}

TEST_F(OpenJ9Tgc, TellsAConcurrentScavengeByItsColumns) {
  const auto batch = read_bytewise(read_text(source_path("tests/fuzz/seeds/openj9_tgc/concurrent.txt")));
  EXPECT_TRUE(batch.scavenges.at(0).concurrent);
  EXPECT_EQ(batch.scavenges.at(0).factor, 0.375);
}

TEST_F(OpenJ9Tgc, AScavengeWithoutSamplesHasNoFactor) {
  const auto batch = read_bytewise("SCV.M\t3\t0\t0\t1\t5\t1\t9\t1\t4\t0.0000\t0\t0\t\t0\n");
  EXPECT_EQ(batch.scavenges.at(0).factor, std::nullopt);
}

TEST_F(OpenJ9Tgc, ACutOffScavengeIsCountedAndNeverHalfRead) {
  for (const char* cut_before : {"   16  0.1250", "SCV.M", "25\t2\t0"}) {
    const GcLogBatch batch = read_bytewise(log_.substr(0, log_.find(cut_before)) + log_);
    ASSERT_EQ(batch.scavenges.size(), 1U) << cut_before;
    EXPECT_EQ(batch.scavenges[0].slices.size(), 2U);
    EXPECT_EQ(batch.losses.unreadable_records, 1U);
  }
}

TEST_F(OpenJ9Tgc, RefusesAScavengeWithEndlessRows) {
  std::string log = log_;
  for (int row = 0; row < 64; ++row) log.insert(log.find("SCV.H"), "SCV.H 7 1 0 1 1 1 1 1 1 1 1.0\n");
  const GcLogBatch batch = read_bytewise(log);
  EXPECT_TRUE(batch.scavenges.empty());
  EXPECT_EQ(batch.losses.unreadable_records, 1U);
}

}  // namespace
}  // namespace jvmpulse
