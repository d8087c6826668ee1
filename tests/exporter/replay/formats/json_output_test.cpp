#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

#include "exporter/config/values.h"
#include "tests/exporter/replay/replayed.h"
#include "tests/support/files.h"
#include "tests/support/log_collector_fixture.h"

namespace jvmpulse {
namespace {

// A JVM with a pause of 10 ms every 10 s for a minute, dated from 12:MM:00 UTC.
std::string minute_of_jvm(int minute, std::string_view collector = "G1", int heap_mebibytes = 64) {
  const auto stamps = [&](int second) {
    return fmt::format("[2026-01-31T13:{:02}:{:02}.000+0100][{}.000s]", minute, second, second);
  };
  std::string text = fmt::format("{0}[gc] Using {1}\n{0}[gc,init] Heap Max Capacity: {2}M\n", stamps(0),
                                 collector, heap_mebibytes);
  for (int id = 0; id < 5; ++id)
    text += fmt::format("{}[gc] GC({}) Pause Young (Allocation Failure) 30M->10M(64M) 10.000ms\n",
                        stamps(10 * (id + 1)), id);
  return text;
}

nlohmann::json summary_of_log(const std::string& log, std::string since = "", std::string until = "") {
  const FileTree files{{"gc.log", log}};
  std::ostringstream out;
  std::ostringstream errors;
  run_replay({.format = "json",
              .paths = {files.path("gc.log")},
              .since = std::move(since),
              .until = std::move(until)},
             out, errors);
  return nlohmann::json::parse(out.str());
}

TEST(JsonSummary, GivesTheFiguresOfALog) {
  const auto log = summary_of_log(minute_of_jvm(0)).at("logs").at(0);
  EXPECT_EQ(log.at("pauses").at("count"), 5);
  EXPECT_EQ(log.at("elapsed_seconds"), 50);
  EXPECT_EQ(log.at("throughput_ratio"), 0.999);
  EXPECT_EQ(log.at("causes"),
            nlohmann::json::parse(R"([{"kind": "young", "cause": "Allocation Failure", "count": 5,
                                                         "total_seconds": 0.05, "max_seconds": 0.01}])"));
  EXPECT_EQ(log.at("heap").at("allocated_bytes"), (30 + 4 * 20) << 20);
  EXPECT_EQ(log.at("worst_pauses").at(0).at("end_uptime_seconds"), 10);
}

TEST(JsonSummary, AnotherCollectorOrHeapSizeIsAnotherRun) {
  const auto logs = summary_of_log(minute_of_jvm(0) + minute_of_jvm(1) + minute_of_jvm(2, "Parallel") +
                                   minute_of_jvm(3, "Parallel", 128))
                        .at("logs");
  std::vector<std::string> runs;
  for (const auto& log : logs) {
    runs.push_back(fmt::format("{} {} {} {} {}", log.at("name").get<std::string>(),
                               log.at("gc").get<std::string>(),
                               log.at("heap").at("max_bytes").get<int>() >> 20,
                               log.at("pauses").at("count").get<int>(), log.at("restarts").get<int>()));
  }
  EXPECT_THAT(runs, testing::ElementsAre("gc.log g1 64 10 1", "gc.log (run 2) parallel 64 5 0",
                                         "gc.log (run 3) parallel 128 5 0"));
}

TEST(JsonSummary, AJvmThatLoggedOnlyItsStartDoesNotRenameThePausesBeforeIt) {
  const auto logs =
      summary_of_log(minute_of_jvm(0) + "[2026-01-31T13:05:00.000+0100][0.001s][gc] Using Serial\n")
          .at("logs");
  ASSERT_EQ(logs.size(), 1U);
  EXPECT_EQ(logs.at(0).at("gc"), "g1");
}

TEST(JsonSummary, AnUptimeLeavesOutTheWarmUpOfEachJvm) {
  const auto log = summary_of_log(minute_of_jvm(0) + minute_of_jvm(1), "25s").at("logs").at(0);
  EXPECT_EQ(log.at("pauses").at("count"), 6);
  EXPECT_NEAR(log.at("elapsed_seconds").get<double>(), 2 * (50 - 25), 1e-6);
  EXPECT_EQ(log.at("restarts"), 1);
}

TEST(JsonSummary, DatesAreUtcUnlessTheyHaveAZone) {
  for (const char* since : {"2026-01-31T12:01", "2026-01-31 12:01:00 UTC", "2026-01-31T13:01:00.000+0100"}) {
    const auto summary = summary_of_log(minute_of_jvm(0) + minute_of_jvm(1), since, "2026-01-31T12:01:35Z");
    EXPECT_EQ(summary.at("logs").at(0).at("pauses").at("count"), 3) << since;
  }
}

TEST(JsonSummary, AWindowThatCannotBeReadOrAppliedIsSaidSo) {
  for (const char* since : {"10", "yesterday", "2026-02-30", "2026-01-31T25:00", "3m"})
    EXPECT_THROW(summary_of_log("", since, "2m"), ConfigError) << since;
  const auto summary = summary_of_log(pause_line(0, 1, "Full (System.gc()) 9M->2M(64M)", 1), "2026-01-31");
  EXPECT_THAT(summary.at("problems").at(0).get<std::string>(), testing::HasSubstr("lacks the stamps"));
}

}  // namespace
}  // namespace jvmpulse
