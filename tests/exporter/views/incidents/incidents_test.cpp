#include <gmock/gmock.h>

#include <algorithm>

#include "exporter/discovery/target_choice.h"
#include "exporter/views/incidents/attachment_text.h"
#include "exporter/views/incidents/incidents_json.h"
#include "exporter/views/incidents/incidents_text.h"
#include "tests/exporter/views/text/local_zone.h"

namespace jvmpulse::incident_views {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr double kMidnight = 1769814000;  // 2026-01-31 in Berlin

class ListedRecord final : public RecordReader {
 public:
  RecordExtent extent() const override { return {kMidnight - 7200, kMidnight + 7200, is_live}; }
  std::vector<RecordedLife> lives(const RecordQuery& query) const override {
    auto found = all_lives;
    std::erase_if(found, [&](const auto& life) {
      return differs(query.target, life.target) || differs(query.life, life.id);
    });
    return found;
  }
  std::vector<Incident> incidents(const RecordQuery& query) const override {
    auto found = findings;
    std::erase_if(found, [&](const auto& one) {
      return differs(query.target, one.target) || differs(query.incident, one.id);
    });
    return found;
  }
  std::optional<std::string> attachment(const std::string& id) const override {
    if (id == "dump") return dump;
    if (id != "kept") return std::nullopt;
    return R"({"title":"shop: a profile","notes":[],"names":["all","shop.Carts.fill","Arrays.copyOf"],"own":[false,true,false],
               "nodes":{"parent":[0,0,1],"name":[0,1,2],"self_seconds":[0,1,3]}})";
  }
  RecordedHistory history(const RecordQuery& /*query*/, std::size_t /*most_steps*/) const override {
    return {};
  }

  bool is_live = false;
  std::string dump;
  std::vector<RecordedLife> all_lives;
  std::vector<Incident> findings;

 private:
  static bool differs(const std::string& wanted, const std::string& value) {
    return !wanted.empty() && wanted != value;
  }
};

class Incidents : public testing::Test {
 protected:
  Incidents() {
    record_.all_lives = {
        {.id = "second",
         .target = "shop",
         .pid = 8,
         .started = kMidnight + 604,
         .first_seen = kMidnight + 605},
        {.id = "first",
         .target = "shop",
         .pid = 7,
         .labels = {.service = "till"},
         .vm = "hotspot",
         .version = "21",
         .gc = "g1",
         .started = kMidnight - 10200,
         .first_seen = kMidnight - 7200,
         .last_seen = kMidnight + 599,
         .is_over = true,
         .exit = RecordedExit{kMidnight + 600, ExitReason::kOutOfMemoryError, "Its heap was full."}}};
    record_.findings = {
        {.id = "leak",
         .life = "first",
         .target = "shop",
         .finding = "heap_growing",
         .title = "The heap grows",
         .subject = "static shop.Carts.open",
         .evidence = "It is full in 19 minutes.",
         .remedy = "Close carts.",
         .opened = kMidnight - 600,
         .closed = kMidnight + 600,
         .end = IncidentEnd::kExit,
         .attachments = {{"kept", "first", AttachmentKind::kProfile, kMidnight}, {"dropped"}}}};
  }

  void add_job_runs(int count) {
    for (int run = 1; run <= count; ++run) {
      record_.all_lives.push_back({.id = std::to_string(run),
                                   .target = "backup",
                                   .exit = RecordedExit{kMidnight + 3600 + run, ExitReason::kOrderly}});
    }
  }

  std::string text_of(const IncidentQuery& query = {}) const {
    return incidents_text(incidents_json(record_, query, Seconds(kMidnight + 9000)), "in /kept",
                          std::nullopt);
  }

  StatusJson shown(const std::string& id) const {
    return StatusJson::parse(incident_json(record_, id).value(), make_attachment_filter());
  }

  BerlinTime zone_;
  ListedRecord record_;
};

TEST_F(Incidents, TellTheNightOfEachJvmInOrder) {
  EXPECT_EQ(
      text_of(),
      R"(The record in /kept runs from Fri 2026-01-30 22:00:00 to Sat 2026-01-31 02:00:00 CET. No jvmpulse writes it now.

shop (pid 7, hotspot 21, g1)
  Fri 2026-01-30
  23:50:00  warning: The heap grows (heap_growing)
            Look at: static shop.Carts.open
            It is full in 19 minutes.
            It held for 20 min, until the exit.
            Fix: Close carts.
            Kept: stacks, profile; see --id=leak

  Sat 2026-01-31
  00:10:00  exit: Ended by an OutOfMemoryError (out_of_memory_error)
            Its heap was full.
            It had run for 3 h. The next JVM of this name started at 00:10:04.

In short:
  Fri 23:50  shop: The heap grows (static shop.Carts.open). Ended by an OutOfMemoryError, at Sat 2026-01-31 00:10:00.

1 finding and 1 exit. `jvmpulse report` adds the charts.
)");
}

TEST_F(Incidents, TheDigestNamesWhatTheExitFollowed) {
  record_.findings.push_back({.life = "first",
                              .target = "shop",
                              .title = "It was stuck",
                              .severity = Severity::kCritical,
                              .opened = kMidnight - 3600,
                              .closed = kMidnight - 3000});
  record_.findings.push_back({.life = "first",
                              .target = "shop",
                              .title = "It waits for CPU",
                              .opened = kMidnight - 900,
                              .closed = kMidnight + 600,
                              .end = IncidentEnd::kExit});
  EXPECT_THAT(text_of(), HasSubstr("In short:\n  Fri 23:50  shop: The heap grows"));
  record_.all_lives.back().exit.reset();
  EXPECT_THAT(text_of(), HasSubstr("In short:\n  Fri 23:00  shop: It was stuck.\n"));
}

TEST_F(Incidents, AnOpenFindingStillHoldsOnlyWhileAServerWatches) {
  record_.findings.front().closed.reset();
  record_.findings.front().last_seen = kMidnight;
  EXPECT_THAT(text_of(), HasSubstr("and still did at Sat 2026-01-31 00:00:00, when the JVM was last seen."));
  const IncidentQuery later{.range = {.since = Seconds(kMidnight + 8000)}};
  EXPECT_THAT(text_of(later), HasSubstr("no finding and no exit"));
  record_.is_live = true;
  EXPECT_THAT(text_of(later), HasSubstr("1 finding"));
  EXPECT_THAT(incident_text(shown("leak"), std::nullopt), HasSubstr("It still holds."));
  EXPECT_THAT(text_of(), HasSubstr("It still holds."));
}

TEST_F(Incidents, AJobsRunsTakeOneLineAndPushOutNothingWorse) {
  add_job_runs(50);
  EXPECT_THAT(text_of(),
              HasSubstr("\nbackup: Shut down in order, 50 times; the last at Sat 2026-01-31 01:00:50.\n"));
  EXPECT_THAT(text_of({.limit = 5}), AllOf(HasSubstr("Only 5 are listed"), HasSubstr("heap_growing"),
                                           HasSubstr("out_of_memory_error"), HasSubstr("3 times")));
}

TEST_F(Incidents, ATargetIsAnyNameOrPidOfAnyLife) {
  add_job_runs(1);
  for (const char* target : {"shop", "till (shop)", "7", "8"})
    EXPECT_THAT(text_of({target}), AllOf(HasSubstr("1 finding and 1 exit"), Not(HasSubstr("backup"))))
        << target;
  EXPECT_THAT([&] { text_of({"shoe"}); },
              testing::ThrowsMessage<TargetChoiceError>(HasSubstr("it has shop, backup")));
}

TEST_F(Incidents, AnExitThatWasNotSeenMayLieInAnyRangeSinceTheLastSight) {
  record_.findings.clear();
  record_.all_lives.back().exit->time = kMidnight + 7200;
  const IncidentQuery early{.range = {.until = Seconds(kMidnight + 3600)}};
  EXPECT_THAT(text_of(early), HasSubstr("It has no finding and no exit until Sat 2026-01-31 01:00:00 CET."));
  record_.all_lives.back().exit->was_seen = false;
  EXPECT_THAT(text_of(early), HasSubstr("It was last seen at 00:09:59."));
}

TEST_F(Incidents, AnExitOfUnknownCauseIsAWarningAfterTroubleOrUnseen) {
  RecordedExit& exit = *record_.all_lives.back().exit;
  exit.reason = ExitReason::kUnknown;
  EXPECT_EQ(shown("first").at("severity"), "warning");
  record_.findings.front().end = IncidentEnd::kCleared;
  EXPECT_EQ(shown("first").at("severity"), "info");
  exit.was_seen = false;
  EXPECT_EQ(shown("first").at("severity"), "warning");
}

TEST_F(Incidents, OfEachLargeDumpOnlyTheLargestGroupsAreParsedAndShown) {
  const auto group = StatusJson::parse(
      R"({"title":"1 thread","details":[],"frames":[{"class":"Shop","method":"book","file":"Shop.java","line":7}]})");
  record_.dump = StatusJson{{"title", "shop"},
                            {"notes", StatusJson::array()},
                            {"groups", StatusJson(32, group)},
                            {"threads", StatusJson(32, StatusJson{{"id", 1}})}}
                     .dump();
  record_.findings.front().attachments = {{"dump"}, {"dump"}};
  const StatusJson leak = shown("leak");
  const StatusJson& second = leak.at("attachments").at(1).at("data");
  EXPECT_FALSE(second.contains("threads") || second.at("groups").at(30).contains("frames"));
  EXPECT_THAT(
      incident_text(leak, std::nullopt),
      testing::EndsWith("    at Shop.book(Shop.java:7)\n\n--format=json has the rest: 2 smaller groups.\n"));
  EXPECT_EQ(
      StatusJson::parse(incident_json(record_, "leak").value()).at("attachments").at(1).at("data").dump(),
      record_.dump);
}

TEST_F(Incidents, OneIsGivenByIdWithWhatIsLeftOfItsAttachments) {
  const StatusJson leak = shown("leak");
  EXPECT_EQ(leak.at("attachments").size(), 1U);
  EXPECT_THAT(incident_text(leak, std::nullopt),
              AllOf(HasSubstr("100.0%  4.00 s  shop.Carts.fill"), HasSubstr("75.0%  3.00 s  Arrays.copyOf")));
  EXPECT_EQ(shown("first").at("restarted"), kMidnight + 604);
  for (const char* id : {"second", "none", ""}) EXPECT_FALSE(incident_json(record_, id)) << id;
}

}  // namespace
}  // namespace jvmpulse::incident_views
