#include <gmock/gmock.h>

#include <algorithm>

#include "exporter/http/gzip.h"
#include "tests/exporter/replay/replayed.h"
#include "tests/support/files.h"
#include "tests/support/log_collector_fixture.h"

namespace jvmpulse {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Pause n ends at uptime n + 1 and takes n + 1 ms.
std::string numbered_pauses(int first, int count) {
  std::string text;
  for (int id = first; id < first + count; ++id) {
    text += pause_line(id, id + 1, "Young (Normal) (G1 Evacuation Pause) 30M->10M(64M)", id + 1);
  }
  return text;
}

TEST(Replay, JsonlGivesEachPauseWithTheForecastsMadeBeforeIt) {
  const FileTree files{{"gc.log", numbered_pauses(0, 21)}};
  const auto pauses = Replayed({files.path("gc.log")}).pauses();
  ASSERT_EQ(pauses.size(), 21U);
  EXPECT_EQ(pauses[0], nlohmann::json::parse(R"({"kind": "young", "seconds": 0.001, "expected": null,
      "planning": null, "upper": null, "cause": "G1 Evacuation Pause", "evacuation_failed": false,
      "end_uptime_seconds": 1, "end_time_seconds": null, "heap_after_bytes": 10485760, "target": "gc.log"})"));
  EXPECT_EQ(pauses[1]["expected"], 0.001);
  EXPECT_TRUE(pauses[19]["upper"].is_null());
  EXPECT_TRUE(pauses[20]["upper"].is_number());
}

TEST(Replay, TextSummarizesALog) {
  const FileTree files{{"gc.log", numbered_pauses(0, 100)}};
  EXPECT_THAT(
      Replayed({files.path("gc.log")}, "text").output,
      AllOf(HasSubstr("gc.log: hotspot, g1\n100 pauses took 5.05 s of 100.00 s: throughput 94.95%\n"),
            HasSubstr("young             100      5.05 s   50.00 ms   95.00 ms   99.00 ms  100.00 ms\n"),
            HasSubstr("Worst pauses\n 100.00 ms  young        uptime 100.000 s"), HasSubstr("% of 80\n")));
}

TEST(Replay, TextWarnsOfAHeapThatIsFillingUp) {
  std::string text = "[0.005s] Heap Max Capacity: 1000M\n";
  for (int id = 0; id < 40; ++id) {
    text +=
        pause_line(id, 60 * (id + 1), fmt::format("Full (Ergonomics) 900M->{}M(1000M)", 10 * (id + 1)), 50);
  }
  const FileTree files{{"gc.log", text}};
  EXPECT_THAT(Replayed({files.path("gc.log")}, "text").output,
              HasSubstr("grows by 600 MiB an hour, and is full in 60.0 min"));
}

TEST(Replay, TextGivesTheCopyScanFiguresOfATgcLog) {
  EXPECT_THAT(Replayed({source_path("tests/fuzz/seeds/openj9_tgc/scavenge.txt")}, "text").output,
              HasSubstr("copy/scan ratio 0.45, scaling factor 0.31"));
}

TEST(Replay, PrometheusGivesOnePageForAllLogs) {
  const FileTree files{{"a.log", numbered_pauses(0, 2)}, {"b.log", numbered_pauses(0, 3)}};
  const std::string page = Replayed({files.path("a.log"), files.path("b.log")}, "prometheus").output;
  EXPECT_THAT(page, AllOf(HasSubstr("jvmpulse_gc_pause_seconds_count{target=\"a.log\",kind=\"young\"} 2\n"),
                          HasSubstr("jvmpulse_gc_pause_seconds_count{target=\"b.log\",kind=\"young\"} 3\n")));
  EXPECT_EQ(page.find("# TYPE jvmpulse_gc_pause_seconds "), page.rfind("# TYPE jvmpulse_gc_pause_seconds "));
}

TEST(Replay, ARotatedSetInAnyOrderIsOneLog) {
  const std::string text = numbered_pauses(0, 12);
  const std::size_t third = text.size() / 3 + 9;  // in mid-line
  const FileTree files{{"whole/gc.log", text},
                       {"gc.log.4.gz", gzip(text.substr(0, third))},
                       {"gc.log.0", text.substr(third, third)},
                       {"gc.log", text.substr(2 * third)}};
  const std::string whole = Replayed({files.path("whole/gc.log")}).output;
  std::vector<std::string> paths = {files.path("gc.log"), files.path("gc.log.0"), files.path("gc.log.4.gz")};
  do {
    EXPECT_EQ(Replayed(paths).output, whole);
  } while (std::next_permutation(paths.begin(), paths.end()));
}

TEST(Replay, JvmsThatAPidTellsApartStayApart) {
  const FileTree files{{"gc.log.4711.0", numbered_pauses(0, 1)},
                       {"gc.log.4711", numbered_pauses(1, 1)},
                       {"gc.log.4712", numbered_pauses(0, 1)}};
  EXPECT_THAT(Replayed({files.path("gc.log.4711"), files.path("gc.log.4712")}).column("target"),
              ElementsAre("gc.log.4711", "gc.log.4712"));
  EXPECT_THAT(Replayed({files.path("gc.log.4711"), files.path("gc.log.4712"), files.path("gc.log.4711.0")})
                  .column("target"),
              ElementsAre("gc.log.4711", "gc.log.4711", "gc.log.4712"));
}

TEST(Replay, FilesThatWereWrittenAtOnceAreTwoLogsThoughTheirPidsLookLikeARing) {
  const auto pauses_at = [](int first, int second) {
    constexpr std::string_view kLine =
        "[2026-01-01T10:00:{:02}.000+0000][info][gc] GC({}) Pause Young (Normal) (G1 Evacuation Pause) "
        "9M->2M(64M) 1.500ms\n";
    return fmt::format(kLine, first, 0) + fmt::format(kLine, second, 1);
  };
  const FileTree files{
      {"gc.log.7", pauses_at(10, 30)}, {"gc.log.8", pauses_at(20, 40)}, {"gc.log.9", pauses_at(50, 55)}};
  EXPECT_THAT(Replayed({files.path("gc.log.7"), files.path("gc.log.8")}).column("target"),
              ElementsAre("gc.log.7", "gc.log.7", "gc.log.8", "gc.log.8"));
  EXPECT_THAT(Replayed({files.path("gc.log.7"), files.path("gc.log.9")}).column("target"),
              testing::Each("gc.log"));
}

TEST(Replay, ARingOfOverAThousandFilesIsOneLog) {
  const FileTree files;
  std::vector<std::string> paths;
  for (int number = 0; number < 1100; ++number) {
    files.write(fmt::format("gc.log.{}", number), numbered_pauses(number, 1));
    paths.push_back(files.path(fmt::format("gc.log.{}", number)));
  }
  EXPECT_THAT(Replayed(paths).column("target"), AllOf(testing::SizeIs(1100), testing::Each("gc.log")));
}

TEST(Replay, AFileNamedTwiceCountsOnce) {
  const FileTree files{{"gc.log", numbered_pauses(0, 2)}};
  EXPECT_EQ(Replayed({files.path("gc.log"), files.path("./gc.log")}).pauses().size(), 2U);
}

TEST(Replay, LogsOfOneNameInTwoFoldersStayApart) {
  const FileTree files{{"a/gc.log", numbered_pauses(0, 1)}, {"b/gc.log", numbered_pauses(0, 1)}};
  EXPECT_THAT(Replayed({files.path("b/gc.log"), files.path("a/gc.log")}).column("target"),
              ElementsAre(files.path("b/gc.log"), files.path("a/gc.log")));
}

TEST(Replay, ALogCutOffInMidRecordGivesAllThatIsWhole) {
  const std::string text = numbered_pauses(0, 3);
  const FileTree files{{"gc.log", text.substr(0, text.size() - 6)}};
  const Replayed replayed({files.path("gc.log")}, "text");
  EXPECT_EQ(replayed.status, 0);
  EXPECT_THAT(replayed.output, AllOf(HasSubstr("2 pauses took 3.00 ms"), HasSubstr("1 record cut off")));
}

TEST(Replay, AGzipFileThatIsCutOffGivesItsBeginningAndAWarning) {
  const std::string packed = gzip(numbered_pauses(0, 100));
  const FileTree files{{"gc.log.gz", packed.substr(0, packed.size() - 8)}};
  const Replayed replayed({files.path("gc.log.gz")});
  EXPECT_EQ(replayed.status, 0);
  EXPECT_EQ(replayed.pauses().size(), 100U);
  EXPECT_THAT(replayed.errors, HasSubstr("gc.log.gz: warning: the gzip data is cut off"));
}

TEST(Replay, ABadFileIsNamedWithItsCauseAndTheOthersGoOn) {
  std::string damaged = gzip(numbered_pauses(0, 100));
  damaged.replace(40, 8, "damaged!");
  std::string old_mac = numbered_pauses(0, 3);
  std::replace(old_mac.begin(), old_mac.end(), '\n', '\r');
  const FileTree files{{"gc.log", numbered_pauses(0, 2)},
                       {"notes", "Pause for lunch\n"},
                       {"empty", ""},
                       {"damaged", damaged},
                       {"wide", std::string("\xFF\xFE[\0", 4)},
                       {"old-mac", old_mac},
                       {"archive", "PK\3\4"},
                       {"folder/file", ""}};
  for (const auto& [name, cause] :
       {std::pair("notes", "not a GC log: no line"), std::pair("empty", "not a GC log: it is empty"),
        std::pair("damaged", "damaged gzip data"), std::pair("wide", "it is neither plain text"),
        std::pair("old-mac", "its lines end in a bare CR"), std::pair("archive", "it is neither plain text"),
        std::pair("folder", "Is a directory"), std::pair("missing", "No such file")}) {
    const Replayed replayed({files.path(name), files.path("gc.log")});
    EXPECT_EQ(replayed.status, 1) << name;
    EXPECT_THAT(replayed.errors, HasSubstr(files.path(name) + ": " + cause));
    EXPECT_EQ(replayed.pauses().size(), 2U) << name;
  }
}

TEST(Replay, TextFromTheLogStaysText) {
  const FileTree files{{"a\"\n.log", pause_line(0, 1, "Full (\"\\\x1b[2J\xff) 9M->2M(64M)", 1)}};
  const std::string path = files.path("a\"\n.log");
  EXPECT_THAT(Replayed({path}).column("cause"), ElementsAre(nullptr)) << "no JVM has that cause";
  for (const char* format : {"text", "prometheus"})
    EXPECT_THAT(Replayed({path}, format).output, Not(HasSubstr("[2J"))) << format;
  EXPECT_THAT(Replayed({path}, "prometheus").output, HasSubstr(R"(_count{target="a\"?.log",kind="full"} 1)"));
}

TEST(Replay, FailsIfItsOutputCannotBeWritten) {
  const FileTree files{{"gc.log", numbered_pauses(0, 2)}};
  std::ostream closed(nullptr);
  std::ostringstream errors;
  EXPECT_EQ(run_replay({.paths = {files.path("gc.log")}}, closed, errors), 1);
  EXPECT_THAT(errors.str(), HasSubstr("cannot write"));
}

nlohmann::json replayed_summary(const std::string& text) {
  const FileTree files{{"gc.log", text}};
  return nlohmann::json::parse(Replayed({files.path("gc.log")}, "json").output)["logs"][0];
}

TEST(Replay, AnErrorCountsWhereTheLogAgreesOrCannotKnow) {
  const std::string error = "java.lang.OutOfMemoryError: Java heap space\n\tat a.B.c(B.java:1)\n";
  const std::string full = pause_line(3, 4, "Full (G1 Compaction Pause) 2M->2M(64M)", 5);
  for (const auto& [text, kind] : std::vector<std::pair<std::string, nlohmann::json>>{
           {"Caused by: " + error, nullptr},
           {pause_line(3, 4, "Full (System.gc()) 2M->2M(64M)", 5) + error, nullptr},
           {"WARN the peer said java.lang.OutOfMemoryError: Direct buffer memory\n", nullptr},
           {"java.lang.OutOfMemoryError: Requested array size exceeds VM limit\n\tat a.B.c(B.java:1)\n",
            nullptr},
           {full + error, "heap"},
           {"io.netty.util.internal.OutOfDirectMemoryError: failed\n\tat a.B.c(B.java:1)\n",
            "direct_memory"}}) {
    const nlohmann::json summary = replayed_summary(numbered_pauses(0, 3) + text + numbered_pauses(4, 3));
    EXPECT_EQ(summary["out_of_memory"], kind) << text;
    EXPECT_EQ(summary["findings"].size(), kind.is_null() ? 0U : 1U) << text;
  }
}

TEST(Replay, ALeakShowsThoughTheLogStatesNoMaximumOrHasLostItsHeader) {
  const std::string whole = read_text(source_path("tests/data/logs/leak-in-a-terse-log.log"));
  for (const std::string& text : {whole, whole.substr(whole.rfind('\n', whole.find("GC(5)")) + 1)}) {
    const nlohmann::json findings = replayed_summary(text)["findings"];
    EXPECT_THAT(findings.dump(), HasSubstr("heap_growing"));
  }
}

TEST(Replay, EachFileGoesWithItsOwnNamesLogThoughTwoJvmsStartedTogether) {
  const auto file = [](int first, double milliseconds) {
    std::string text;
    for (int id = first; id < first + 2; ++id) {
      text += fmt::format("[2026-01-01T10:00:{0:02}.000+0000][{0}.000s] GC({1}) Pause Remark {2}ms\n", id + 1,
                          id, milliseconds);
    }
    return text;
  };
  const FileTree files{{"api.log", file(8, 1)},
                       {"api.log.0", file(0, 1)},
                       {"worker.log", file(4, 9)},
                       {"worker.log.0", file(0, 9)}};
  const auto logs = nlohmann::json::parse(Replayed({files.path("api.log"), files.path("api.log.0"),
                                                    files.path("worker.log"), files.path("worker.log.0")},
                                                   "json")
                                              .output)["logs"];
  ASSERT_EQ(logs.size(), 2U);
  EXPECT_EQ(logs[0]["files"], nlohmann::json({files.path("api.log.0"), files.path("api.log")}));
  EXPECT_THAT(logs[1]["notes"].dump(), HasSubstr("worker.log.0, worker.log."));
}

}  // namespace
}  // namespace jvmpulse
