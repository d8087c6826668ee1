#include "exporter/record/record_store.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cmath>
#include <filesystem>
#include <numeric>
#include <random>

#include "exporter/http/gzip.h"
#include "exporter/record/history_merger.h"
#include "tests/support/files.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;

class StoredRecord : public testing::Test {
 protected:
  static constexpr double kStart = 1'800'000'000;
  static constexpr double kHour = 3600;
  static constexpr double kDay = 24 * kHour;

  static RecordedLife life(const std::string& id, double until, std::optional<ExitReason> exit = {}) {
    RecordedLife made{
        .id = id, .target = "shop", .first_seen = kStart, .last_seen = until, .is_over = exit.has_value()};
    if (exit) made.exit = {.time = until, .reason = *exit};
    return made;
  }

  static Incident incident(const std::string& id, double opened) {
    return {.id = id,
            .life = "a",
            .target = "shop",
            .evidence = std::string(300, 'x'),
            .opened = opened,
            .last_seen = opened,
            .closed = opened + 20};
  }

  // Five minutes of a noisy gauge below 1, and a pause of 10 ms in each step. Both are 9 at `spike`.
  HistoryChunk chunk(double since, double spike = 0) {
    HistoryMerger steps(2);
    for (int second = 0; second < 300; second += 2) {
      const double time = since + second;
      steps.add_sample(time, {"cores"},
                       {time == spike ? 9 : std::uniform_real_distribution<float>()(random_)});
      const float pause = time == spike ? 9 : 0.01F;
      steps.add(
          {.at = time, .seconds = pause, .total_seconds = pause, .kind = time == spike ? "full" : "young"});
    }
    return {chunk_id_of("a", since), "a", since, since + 298, encode_history(steps.merged())};
  }

  std::string noise(std::size_t size) {
    std::string bytes(size, ' ');
    for (char& byte : bytes) byte = static_cast<char>(random_());
    return bytes;
  }

  template <typename... Rows>
  void write(Rows... each) {
    RecordRows rows;
    (rows.put(std::move(each)), ...);
    store().write(rows);
  }

  void keep_up(double now) {
    while (store().keep_up(now)) {
    }
  }

  RecordStore& store() { return store_ ? *store_ : store_.emplace(settings_); }
  std::unique_ptr<RecordReader> reader() const { return open_record(settings_.path); }
  std::string file() const { return settings_.path + "/record.db"; }

  template <typename Action>
  static Reason failure_of(Action action) try {
    action();
    return Reason::kNone;
  } catch (const RecordError& error) {
    return error.reason;
  }

  FileTree tree_;
  RecordSettings settings_{.path = tree_.path("state 100%?#")};
  std::optional<RecordStore> store_;

 private:
  std::mt19937 random_{1};
};

TEST_F(StoredRecord, PeaksLongPausesAndStoppedTimeSurviveTheCoarsening) {
  write(life("a", kStart + kHour));
  for (int part = 0; part < 12; ++part) write(chunk(kStart + part * 300, kStart + 1234));
  for (const auto& [age, step] : {std::pair(2 * kHour, 2), std::pair(kDay, 30), std::pair(8 * kDay, 300)}) {
    keep_up(kStart + age);
    const RecordedHistory history = reader()->history({.target = "shop"}, 10'000);
    EXPECT_EQ(history.step, step);
    EXPECT_EQ(history.times.size(), 3600 / step);
    const RecordedHistory::Gauge& cores = history.gauges.at("cores");
    EXPECT_EQ(std::ranges::max(cores.peak), 9);
    EXPECT_NEAR(std::accumulate(cores.mean.begin(), cores.mean.end(), 0.0) * step / 3600, 0.5, 0.03);
    const auto longest = std::ranges::max(history.pauses, {}, &RecordedHistory::Pauses::seconds);
    EXPECT_EQ(std::tuple(longest.at, longest.seconds, longest.kind), std::tuple(kStart + 1234, 9, "full"));
    double stopped = 0;
    for (const auto& pauses : history.pauses) stopped += pauses.total_seconds;
    EXPECT_NEAR(stopped, 9 + 1799 * 0.01, 0.02);
  }
}

TEST_F(StoredRecord, WhatLedToAnIncidentOrAnExitStaysFine) {
  write(life("a", kStart + kHour, ExitReason::kCrash), incident("i", kStart + 900));
  for (int part = 0; part < 12; ++part) write(chunk(kStart + part * 300));
  keep_up(kStart + 13 * kDay);
  const auto steps_before = [&](double time) {
    return reader()->history({.since = kStart + time - 600, .until = kStart + time - 1}, 1000).times.size();
  };
  EXPECT_EQ(steps_before(900), 300);
  EXPECT_EQ(steps_before(2400), 2);
  EXPECT_EQ(steps_before(3600), 300);
  EXPECT_EQ(reader()->history({.life = "a"}, 6).times.size(), 6);
}

TEST_F(StoredRecord, WhatHasEndedExpiresAndWhatIsOpenDoesNot) {
  Incident open = incident("open", kStart);
  open.closed.reset();
  write(life("a", kStart + 15 * kDay), life("b", kStart, ExitReason::kCrash), incident("old", kStart), open,
        incident("new", kStart + 2 * kDay), chunk(kStart),
        StoredAttachment{{"s", "a", {}, kStart}, gzip("{}")}, SavedState{"service/shop", kStart, "peaks"},
        SavedState{"a", kStart, "trends"});
  keep_up(kStart + 15 * kDay);
  EXPECT_THAT(reader()->lives({}), testing::ElementsAre(testing::Field(&RecordedLife::id, "a")));
  EXPECT_THAT(reader()->incidents({}), testing::ElementsAre(testing::Field(&Incident::id, "new"),
                                                            testing::Field(&Incident::id, "open")));
  EXPECT_TRUE(reader()->history({}, 100).empty());
  EXPECT_FALSE(reader()->attachment("s"));
  store_.reset();
  EXPECT_THAT(store().take_unfinished().states, testing::ElementsAre(testing::Key("a")));
}

TEST_F(StoredRecord, ItStaysUnderItsSizeAndDropsHistoryBeforeIncidents) {
  settings_.max_bytes = RecordSettings::kLeastBytes;
  write(life("a", kStart));
  int incidents = 0;
  const auto add_incident = [&] {
    ++incidents;
    write(incident(std::to_string(incidents), kStart + incidents * 1e4));
    ASSERT_LE(store().bytes(), settings_.max_bytes);
  };
  for (int part = 0; part < 120; ++part) {
    HistoryChunk large = chunk(kStart + part * 300);
    if (part > 0 && part < 119) large.encoded = noise(15'000);
    write(large, StoredAttachment{{std::to_string(part), "a", {}, kStart}, noise(15'000)});
    add_incident();
  }
  EXPECT_EQ(reader()->incidents({}).size(), incidents);
  EXPECT_GE(reader()->history({}, 1000).times.at(0), kStart + 119 * 300);
  while (!reader()->incidents({.incident = "1"}).empty()) {
    for (int more = 0; more < 50; ++more) add_incident();
  }
  EXPECT_TRUE(reader()->history({}, 1000).empty());
  EXPECT_GT(reader()->incidents({}).size(), incidents * 3 / 4);
  EXPECT_EQ(reader()->incidents({.limit = 1}).front().id, std::to_string(incidents));
}

TEST_F(StoredRecord, ItShrinksToALowerLimit) {
  for (int part = 0; part < 60; ++part)
    write(HistoryChunk{"", "a", kStart + part, kStart + part, noise(50'000)});
  write(incident("i", kStart));
  store_.reset();
  settings_.max_bytes = RecordSettings::kLeastBytes;
  keep_up(kStart);
  EXPECT_LE(store().bytes(), settings_.max_bytes);
  EXPECT_EQ(reader()->incidents({}).size(), 1);
}

TEST_F(StoredRecord, ThousandsOfShortJobsLeaveRoomForTheOneThatCrashed) {
  write(life("crashed", kStart, ExitReason::kCrash));
  RecordRows jobs;
  for (int job = 1; job <= 2100; ++job)
    jobs.put(life(std::to_string(job), kStart + job / 10.0, ExitReason::kOrderly));
  store().write(jobs);
  keep_up(kStart + kHour);
  const std::vector<RecordedLife> lives = reader()->lives({});
  EXPECT_EQ(lives.size(), 2001);
  EXPECT_EQ(lives.front().id, "2100");
  EXPECT_EQ(lives.back().id, "crashed");
}

TEST_F(StoredRecord, ACopyOfAKilledServersFilesIsReadWithoutAnyWrite) {
  write(incident("i", kStart));
  EXPECT_TRUE(reader()->extent().is_live);
  for (const std::string name : {"record.db", "record.db-wal"})
    tree_.write("copy/" + name, read_text(settings_.path + '/' + name));
  const auto copy = open_record(tree_.path("copy/record.db"));
  EXPECT_EQ(copy->incidents({}).size(), 1);
  EXPECT_FALSE(copy->extent().is_live);
  const auto files_in = [](const std::string& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  };
  EXPECT_EQ(files_in(tree_.path("copy")), 2);
  store_.reset();
  EXPECT_EQ(reader()->incidents({}).size(), 1);
  EXPECT_EQ(files_in(settings_.path), 2);  // with the lock
}

TEST_F(StoredRecord, ADamagedFileIsSetAsideWithinTheSize) {
  settings_.max_bytes = RecordSettings::kLeastBytes;
  tree_.write("state 100%?#/record.db", noise(2'000'000));
  EXPECT_EQ(failure_of([&] { reader(); }), Reason::kRecordDamaged);
  EXPECT_THAT(store().damage(), testing::HasSubstr("set aside as " + file() + ".damaged"));
  write(incident("i", kStart));
  EXPECT_EQ(reader()->incidents({}).size(), 1);
  EXPECT_EQ(std::filesystem::file_size(file() + ".damaged"), settings_.max_bytes / 2);
  EXPECT_LE(store().bytes(), settings_.max_bytes);
}

TEST_F(StoredRecord, NoDamageAnywhereInTheFileStopsTheNextServerOrHarmsAReader) {
  write(life("a", kStart), incident("i", kStart), chunk(kStart), SavedState{"a", kStart, "trends"});
  store_.reset();
  const std::string whole = read_text(file());
  for (std::size_t at = 100; at < whole.size(); at += 512) {
    tree_.write("state 100%?#/record.db", std::string(whole).replace(at, 24, noise(24)));
    const Reason reading = failure_of([&] { reader()->history({}, 100), reader()->incidents({}); });
    EXPECT_THAT(reading, testing::AnyOf(Reason::kNone, Reason::kRecordDamaged)) << at;
    write(incident("j", kStart));
    EXPECT_EQ(reader()->incidents({.incident = "j"}).size(), 1) << at;
    store_.reset();
  }
}

TEST_F(StoredRecord, ItFollowsNoLinkAndWaitsForNoPipe) {
  tree_.write("precious", "data");
  tree_.link("state 100%?#/record.db", tree_.path("precious"));
  EXPECT_EQ(failure_of([&] { store(); }), Reason::kNotRegularFile);
  EXPECT_EQ(read_text(tree_.path("precious")), "data");
  tree_.remove("state 100%?#/record.db");
  EXPECT_EQ(failure_of([&] { reader(); }), Reason::kNotFound);
  ASSERT_EQ(::mkfifo(file().c_str(), 0600), 0);
  EXPECT_EQ(failure_of([&] { store(); }), Reason::kNotRegularFile);
  EXPECT_EQ(failure_of([&] { reader(); }), Reason::kNotRegularFile);
}

}  // namespace
}  // namespace jvmpulse
