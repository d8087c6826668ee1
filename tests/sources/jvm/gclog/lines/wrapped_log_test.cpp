#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <string>

#include "base/text.h"
#include "tests/support/files.h"
#include "tests/support/gc_log_text.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kWrapperDate = "2023-11-14T22:13:20.250000001Z";
constexpr std::string_view kWrappedPause =
    "[1.0s][info][gc] GC(3) Pause Full (System.gc()) 9M->2M(64M) 2.5ms";

using Wrapper = std::string (*)(std::string_view text, std::string_view stream, bool ends_line);

std::string as_cri(std::string_view text, std::string_view stream, bool ends_line) {
  return fmt::format("{} {} {} {}\n", kWrapperDate, stream, ends_line ? 'F' : 'P', text);
}

// Docker also escapes the signs of HTML.
std::string as_docker(std::string_view text, std::string_view stream, bool ends_line) {
  std::string escaped;
  for (const char c : nlohmann::json(std::string(text) + (ends_line ? "\n" : "")).dump()) {
    escaped += c == '<' || c == '>' ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
  }
  return fmt::format("{{\"log\":{},\"stream\":\"{}\",\"time\":\"{}\"}}\n", escaped, stream, kWrapperDate);
}

// Each line is split at random, with the other stream's lines between the pieces and the application's after
// it.
std::string in_container(std::string_view log, Wrapper wrap) {
  std::mt19937 random(1);
  std::string wrapped;
  while (!log.empty()) {
    std::string_view line = next_line(log);
    while (random() % 3 == 0) {
      const std::string_view piece = line.substr(0, random() % (line.size() + 1));
      line.remove_prefix(piece.size());
      wrapped +=
          wrap(piece, "stdout", false) + wrap("\tat com.example.Shop.main(Shop.java:12)", "stderr", true);
    }
    wrapped += wrap(line, "stdout", true);
    wrapped += wrap(R"(2026-01-01 12:00:00.000 INFO [main] Shop - "C:\n" holds [B@1f, not [1] item)",
                    "stdout", true);
  }
  return wrapped;
}

void expect_same_log(const GcLogBatch& read, const GcLogBatch& clean) {
  const auto facts = [](const GcPause& pause) {
    return std::tuple(pause.kind, pause.cause, pause.duration, pause.end_uptime, pause.copied_bytes,
                      pause.heap ? pause.heap->after : -1);
  };
  EXPECT_TRUE(std::ranges::equal(read.pauses, clean.pauses, {}, facts, facts));
  EXPECT_EQ(read.info.format, clean.info.format);
  EXPECT_EQ(read.info.version, clean.info.version);
  EXPECT_EQ(read.info.max_heap_bytes, clean.info.max_heap_bytes);
  EXPECT_EQ(read.cycles.size(), clean.cycles.size());
  EXPECT_EQ(read.scavenges.size(), clean.scavenges.size());
  EXPECT_EQ(read.losses.unreadable_records, clean.losses.unreadable_records);
}

TEST(WrappedLog, EveryFormatReadsTheSameFromAContainer) {
  for (const char* seed : {"unified/g1_detail.log", "unified/zgc.log", "legacy/g1_detail.log",
                           "legacy/serial.log", "openj9_xml/gencon.xml", "openj9_tgc/scavenge.txt"}) {
    SCOPED_TRACE(seed);
    const std::string log = read_text(source_path("tests/fuzz/seeds") / seed);
    const GcLogBatch clean = read_gc_log_text(log);
    ASSERT_GT(clean.pauses.size() + clean.scavenges.size(), 0U);
    for (const Wrapper wrap : {as_cri, as_docker})
      expect_same_log(read_gc_log_text(in_container(log, wrap), 100), clean);
  }
}

TEST(WrappedLog, Jdk8KeepsItsHeapMaximumBehindAnyPrefix) {
  for (const char* prefix : {"2026-01-01T00:00:00Z stdout F ", "2026-01-01T00:00:00.5+01:00 ",
                             "Jan  1 00:00:00 host java[12]: ", "2026-01-01T00:00:00+0000 host java[12]: "}) {
    const GcLogBatch batch = read_gc_log_text(fmt::format(
        "{0}CommandLine flags: -XX:MaxHeapSize=1048576\n{0}1.000: [GC 9K->1K(20K), 0.5 secs]\n", prefix));
    EXPECT_EQ(batch.info.max_heap_bytes, megabytes(1)) << prefix;
    EXPECT_EQ(in_ms(batch.pauses.at(0).end_uptime), 1500) << prefix;
  }
}

TEST(WrappedLog, TheWrappersTimeStandsInForTheLogs) {
  const auto end_of = [](const std::string& text) {
    return in_ms(read_gc_log_text(text).pauses.at(0).end_time);
  };
  for (const Wrapper wrap : {as_cri, as_docker}) {
    EXPECT_NEAR(end_of(wrap(kWrappedPause, "stdout", true)), 1700000000250, 0.01);
    EXPECT_NEAR(end_of(wrap("1.000: [GC 9K->1K(20K), 0.5 secs]", "stdout", true)), 1700000000250, 0.01);
    EXPECT_NEAR(end_of(wrap("[1600000000000ms]" + std::string(kWrappedPause), "stdout", true)), 1600000000000,
                0.01);
  }
  EXPECT_NEAR(end_of("2023-11-15T03:43:20.25+05:30 stdout F " + std::string(kWrappedPause)), 1700000000250,
              0.01);
}

TEST(WrappedLog, AnEndlessLineCostsNoMemoryAndNoPause) {
  for (const Wrapper wrap : {as_cri, as_docker}) {
    std::string log;
    for (int piece = 0; piece < 20; ++piece) log += wrap(std::string(16384, 'x'), "stdout", false);
    const GcLogBatch batch =
        read_gc_log_text(log + wrap("x", "stdout", true) + wrap(kWrappedPause, "stdout", true));
    EXPECT_EQ(batch.pauses.size(), 1U);
    EXPECT_EQ(batch.losses.overlong_lines, 0U);
  }
}

TEST(WrappedLog, ALastLineWithoutItsEndIsRead) {
  for (const Wrapper wrap : {as_cri, as_docker}) {
    EXPECT_EQ(read_gc_log_text(wrap(kWrappedPause, "stderr", false)).pauses.size(), 1U);
  }
}

TEST(WrappedLog, DockersAttributesAndATerminalsLineEndChangeNothing) {
  const GcLogBatch batch = read_gc_log_text(
      fmt::format(R"({{"log":"{}\r\n","stream":"stdout","attrs":{{"tag":"shop"}},"time":"{}"}})",
                  kWrappedPause, kWrapperDate));
  EXPECT_NEAR(in_ms(batch.pauses.at(0).end_time), 1700000000250, 0.01);
}

}  // namespace
}  // namespace jvmpulse
