#include "sources/jvm/crash/crash_report.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace jvmpulse {
namespace {

std::string recorded_report(const std::string& name) {
  return read_text(source_path("tests/fuzz/seeds/crash_report/" + name));
}

TEST(CrashReport, NamesTheCauseOnOldAndNewJdks) {
  const auto summary = [](const std::string& name) {
    return summary_of(parse_crash_report(recorded_report(name)).value());
  };
  EXPECT_EQ(summary("jdk8-segv"), "SIGSEGV in V [libjvm.so+0xb16f4c]");
  EXPECT_EQ(summary("jdk25-segv"), "SIGSEGV in V [libjvm.so+0x123632d] Unsafe_PutLong+0xad");
  EXPECT_EQ(summary("jdk8-heap"), "an OutOfMemoryError (Java heap space)");
  EXPECT_EQ(summary("jdk25-heap"), "an OutOfMemoryError (Java heap space)");
  EXPECT_EQ(summary("jdk25-native"), "a lack of native memory (malloc of 1048576 bytes)");
}

TEST(CrashReport, IsTheSameAsUsersSaveIt) {
  const std::string clean = recorded_report("jdk8-segv");
  std::string saved = "\xEF\xBB\xBFIt crashed again:\r\n";
  for (const char character : clean) saved += character == '\n' ? "\r\n" : std::string(1, character);
  for (const std::string& text : {clean, saved}) {
    const CrashReport report = parse_crash_report(text).value();
    EXPECT_EQ(summary_of(report), "SIGSEGV in V [libjvm.so+0xb16f4c]");
    EXPECT_EQ(report.version, "8.0_472-b08");
    EXPECT_EQ(report.pid, 12942);
    EXPECT_EQ(report.time, "Sun Dec 27 07:23:03 2026");
    EXPECT_EQ(report.uptime_seconds, 0);
  }
}

TEST(CrashReport, AGcLogThatEndsInACrashStaysAGcLog) {
  EXPECT_FALSE(parse_crash_report("[0.003s][info][gc] Using G1\n" + recorded_report("jdk25-segv")));
}

}  // namespace
}  // namespace jvmpulse
