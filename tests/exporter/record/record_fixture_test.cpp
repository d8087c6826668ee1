#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "exporter/record/record_store.h"
#include "exporter/views/report/record_report.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

void expect_lives_of_format_1(const RecordReader& record) {
  std::map<std::string, std::string> ends;
  for (const RecordedLife& life : record.lives({})) {
    ends[life.target] = life.exit ? name_of(life.exit->reason) : life.is_over ? "unwatched" : "watched";
    EXPECT_FALSE(record.history({.life = life.id}, 1000).empty()) << life.target;
  }
  EXPECT_EQ(ends, (std::map<std::string, std::string>{{"carts", "out_of_memory_error"},
                                                      {"orders", "unknown"},
                                                      {"idle", "watched"},
                                                      {"today", "unwatched"},
                                                      {"yesterday", "unwatched"},
                                                      {"last-week", "unwatched"}}));
  const RecordedLife orders = record.lives({.life = "8f85a725a440"}).at(0);
  EXPECT_EQ(std::tie(orders.pid, orders.labels.service, orders.version, orders.gc),
            std::tuple(11404, "Shop", "17.0.15", "serial"));
  EXPECT_FALSE(orders.exit.value().was_seen);
  EXPECT_EQ(record.extent().gaps.size(), 1);
}

void expect_incidents_of_format_1(const RecordReader& record) {
  EXPECT_EQ(record.incidents({}).size(), 7);
  const Incident leak = record.incidents({.incident = "36531eaedaac"}).at(0);
  EXPECT_EQ(
      std::tie(leak.target, leak.finding, leak.subject, leak.severity, leak.end),
      std::tuple("carts", "heap_growing", "static shop.Shop.carts", Severity::kCritical, IncidentEnd::kExit));
  EXPECT_THAT(leak.evidence, testing::HasSubstr("48 MiB a minute"));
  EXPECT_THAT(record.attachment(leak.attachments.at(0).id).value(),
              testing::HasSubstr("static shop.Shop.carts"));

  std::set<AttachmentKind> kinds;
  for (const Incident& incident : record.incidents({})) {
    for (const Attachment& one : incident.attachments) {
      EXPECT_EQ(nlohmann::json::parse(record.attachment(one.id).value()).at("target"), incident.target);
      kinds.insert(one.kind);
    }
  }
  EXPECT_EQ(kinds.size(), 3);
}

void expect_history_of_format_1(const RecordReader& record) {
  for (const auto& [target, step] :
       {std::pair("today", 2), std::pair("yesterday", 30), std::pair("last-week", 300)}) {
    const RecordedHistory history = record.history({.target = target}, 1000);
    EXPECT_EQ(history.times.size(), 600 / step);
    EXPECT_EQ(std::ranges::max(history.gauges.at("cpu_usage_cores").peak), 4);
    EXPECT_THAT(history.gauges.at("a_gauge_of_the_past").mean, testing::Each(1));
    const auto longest = std::ranges::max(history.pauses, {}, &RecordedHistory::Pauses::seconds);
    EXPECT_EQ(std::tie(longest.seconds, longest.kind, longest.cause),
              std::tuple(2, "full", "Allocation Failure"));
  }
  EXPECT_GT(std::ranges::max(record.history({.target = "carts"}, 1000).gauges.at("heap_used_bytes").peak),
            50 << 20);
}

void expect_all_of_format_1(const std::string& path) {
  const auto record = open_record(path);
  expect_lives_of_format_1(*record);
  expect_incidents_of_format_1(*record);
  expect_history_of_format_1(*record);
  EXPECT_THAT(record_report_html(*record, {}, Seconds(1'800'000'000)),
              testing::HasSubstr("shop.Shop.callBackend:6"));
}

TEST(RecordFixture, Format1IsReadWhole) {
  expect_all_of_format_1(source_path("tests/data/record/format-1.db"));
}

TEST(RecordFixture, AServerGoesOnWithFormat1) {
  const FileTree folder{{"record.db", read_text(source_path("tests/data/record/format-1.db"))}};
  RecordStore store({.path = folder.path()});
  EXPECT_EQ(store.damage(), "");
  EXPECT_THAT(store.take_unfinished().lives, testing::ElementsAre(testing::Key("b49d9b2f57e7")));
  expect_all_of_format_1(folder.path());
}

}  // namespace
}  // namespace jvmpulse
