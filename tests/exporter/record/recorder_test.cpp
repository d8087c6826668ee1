#include "exporter/record/recorder.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "findings/steady_finding.h"
#include "sources/hotspot/stacks/thread_dump.h"
#include "tests/support/files.h"
#include "tests/support/tasks.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

// One JVM, sampled each second. The server's readers run beside its writer.
class RecorderConcurrent : public testing::Test {
 protected:
  static constexpr Nanos kStart = 1'800'000'000s;

  RecorderConcurrent() { start(); }

  void start() {
    recorder_.emplace(settings_, *tasks_);
    recorder_->recall();
    life_ = &recorder_->begin_life("a");
  }

  void run(int seconds) {
    for (; seconds > 0; --seconds) {
      facts_.now += 1s;
      facts_.wall_time += 1s;
      recorder_->begin_tick(facts_.now, facts_.wall_time);
      recorder_->note(*life_, facts_, {}, figures_);
      recorder_->end_tick();
    }
  }

  void hold(const std::string& evidence, Severity severity = Severity::kCritical,
            const std::string& subject = "") {
    figures_.findings = {
        SavedFinding{"frozen", severity, subject, evidence, "Run kill -CONT 7."}.finding().value()};
  }

  void take_dump(const std::string& thread) {
    facts_.stacks = std::make_shared<const ThreadDump>(
        ThreadDump{.at = facts_.now, .threads = {{.java_id = 1, .name = thread, .stack = JavaStack()}}});
    run(1);
  }

  std::unique_ptr<RecordReader> finished() {
    // A slow machine may need more than one's patience.
    EXPECT_TRUE(comes_true([&] { return recorder_->finish(); }));
    return open_record(settings_.path);
  }

  FileTree tree_;
  RecordSettings settings_{.path = tree_.path()};
  SlowLane lane_;
  std::shared_ptr<TaskGroup> tasks_ = lane_.make_group();
  std::optional<Recorder> recorder_;
  LifeRecorder* life_ = nullptr;
  Facts facts_{.wall_time = kStart, .target = {.name = "shop", .pid = 7}};
  Figures figures_{.heap = {.used = 1024.0}};
};

TEST_F(RecorderConcurrent, AnIncidentHasItsWorstMomentAndEndsWithItsJvm) {
  hold("It began.", Severity::kWarning);
  run(2);
  const std::string id = recorder_->reader().incidents({}).at(0).id;
  hold("It is bad.", Severity::kCritical, "shop.Orders.find:88");
  run(2);
  hold("It is better.", Severity::kWarning);
  run(2);
  const TargetExit exit{.reason = ExitReason::kKilled, .wall_time = facts_.wall_time + 1s};
  recorder_->end_life(*life_, &exit);
  const auto file = finished();
  for (const RecordReader* reader : {&recorder_->reader(), static_cast<const RecordReader*>(file.get())}) {
    const Incident one = reader->incidents({.target = "shop"}).at(0);
    EXPECT_EQ(std::tie(one.id, one.first_evidence, one.evidence, one.subject),
              std::tuple(id, "It began.", "It is bad.", "shop.Orders.find:88"));
    EXPECT_EQ(std::tuple(one.severity, one.end, one.closed.value() - one.opened),
              std::tuple(Severity::kCritical, IncidentEnd::kExit, 6));
    EXPECT_EQ(one.remedy, find_rule("frozen")->advice);
    EXPECT_EQ(reader->lives({}).at(0).exit.value().reason, ExitReason::kKilled);
    EXPECT_THAT(reader->history({.life = "a"}, 100).samples, testing::ElementsAre(1, 2, 2, 1));
  }
}

TEST_F(RecorderConcurrent, ItHoldsTheDumpsOfAnIncidentAndTheLastOneWithPoolsForNames) {
  take_dump("early-1");
  run(60);
  take_dump("before-1");
  hold("It is so.");
  run(3);
  take_dump("http-7 GET /orders/alice");
  for (int more = 0; more < 5; ++more) take_dump("soon-1");
  figures_.findings.clear();
  run(5);
  take_dump("last-1");
  const TargetExit exit{.wall_time = facts_.wall_time};
  recorder_->end_life(*life_, &exit);
  const auto threads_in = [&](const std::vector<Attachment>& attachments) {
    std::vector<std::string> names;
    for (const Attachment& one : attachments) {
      const std::string json = recorder_->reader().attachment(one.id).value();
      EXPECT_THAT(json, testing::Not(testing::HasSubstr("alice")));
      names.push_back(nlohmann::json::parse(json)["threads"][0]["name"]);
    }
    return names;
  };
  const auto file = finished();
  EXPECT_THAT(threads_in(file->incidents({}).at(0).attachments),
              testing::ElementsAre("before", testing::StartsWith("http")));
  EXPECT_THAT(threads_in(file->lives({}).at(0).exit.value().attachments), testing::ElementsAre("last"));
}

TEST_F(RecorderConcurrent, AFindingThatFlapsBecomesOneIncident) {
  for (int episode = 0; episode < 200; ++episode) {
    hold("It is so.");
    run(1);
    figures_.findings.clear();
    run(1);
  }
  const std::vector<Incident> incidents = finished()->incidents({});
  EXPECT_EQ(incidents.size(), 10);
  EXPECT_EQ(incidents.at(0).episodes, 191);
  EXPECT_TRUE(incidents.at(0).closed);
}

TEST_F(RecorderConcurrent, AnIncidentGoesOnAfterARestartEvenIfItsFindingIsLate) {
  hold("It is so.");
  run(3);
  const std::string id = finished()->incidents({}).at(0).id;
  facts_.wall_time += 1h;
  start();
  figures_.findings.clear();
  run(30);
  hold("It is still so.");
  run(1);
  const std::vector<Incident> incidents = finished()->incidents({});
  ASSERT_EQ(incidents.size(), 1);
  EXPECT_EQ(std::tie(incidents[0].id, incidents[0].evidence), std::tuple(id, "It is still so."));
  EXPECT_FALSE(incidents[0].closed);
  EXPECT_THAT(finished()->extent().gaps, testing::ElementsAre(testing::FieldsAre(
                                             to_seconds(kStart + 3s), to_seconds(kStart + 1h + 4s))));
}

TEST_F(RecorderConcurrent, AClosedIncidentFollowsItsJvmToANewName) {
  hold("It is so.");
  run(1);
  figures_.findings.clear();
  run(1);
  facts_.target.name = "till";
  run(1);
  EXPECT_EQ(finished()->incidents({.target = "till"}).size(), 1);
}

TEST_F(RecorderConcurrent, ARangeWithinALongPauseHasThatPause) {
  run(60);
  figures_.gc_forecasts.pauses = {{.kind = PauseKind::kFull, .duration = 55s}};
  run(1);
  const RecordQuery within{.since = to_seconds(kStart + 20s), .until = to_seconds(kStart + 30s)};
  EXPECT_EQ(finished()->history(within, 100).pauses.at(0).seconds, 55);
}

TEST_F(RecorderConcurrent, AJumpOfTheWallClockExpiresNothingAndEndsNothingBeforeItBegan) {
  hold("It is so.");
  run(3);
  figures_.findings.clear();
  run(1);
  facts_.wall_time += 24h * 400;
  hold("It is so again.");
  run(1300);  // two upkeeps
  facts_.wall_time -= 24h * 400;
  figures_.findings.clear();
  run(2);
  const auto file = finished();
  const std::vector<Incident> incidents = file->incidents({});
  EXPECT_EQ(incidents.size(), 2);
  for (const Incident& one : incidents) EXPECT_GE(one.closed, one.opened);
  const RecordedHistory history = file->history({.until = to_seconds(kStart + 1h)}, 10'000);
  EXPECT_EQ(std::accumulate(history.samples.begin(), history.samples.end(), 0U), 6);
}

TEST(RecordInMemory, IsBoundedAndDropsHistoryBeforeIncidents) {
  RecordQueue queue;
  for (int number = 0; number < 200; ++number) {
    RecordRows rows;
    const std::string id = std::to_string(number);
    rows.put(Incident{.id = id});
    rows.put(
        HistoryChunk{.id = id, .until = static_cast<double>(number), .encoded = std::string(50'000, 'x')});
    queue.add(rows);
    ASSERT_LE(queue.rows().bytes(), RecordQueue::kMostBytes);
  }
  const RecordRows rows = queue.rows();
  EXPECT_EQ(rows.incidents.size(), 200);
  EXPECT_TRUE(rows.history.contains("199"));
  EXPECT_EQ(queue.health().dropped_rows, 200 - rows.history.size());
}

}  // namespace
}  // namespace jvmpulse
