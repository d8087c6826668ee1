#include <fmt/format.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "collectors/gc/g1/g1_collector.h"
#include "exporter/replay/log_input.h"
#include "sources/jvm/gclog/gc_log_reader.h"
#include "tests/exporter/replay/replayed.h"
#include "tests/support/files.h"
#include "tests/support/lone_collector.h"
#include "tests/support/samples.h"

namespace jvmpulse {
namespace {

struct CorpusLog {
  std::string path;
  std::size_t pauses = 0;
  double seconds = 0;
};

class LogCorpus : public testing::Test {
 protected:
  void SetUp() override {
    const auto root = corpus_path();
    if (!root) GTEST_SKIP() << "no corpus: set JVMPULSE_SHARED_DIR";
    root_ = *root;
    list("public", "expected.tsv", "", 3);
    list("recorded", "index.tsv", ".log.gz", 0);
  }

  std::filesystem::path root_;
  std::vector<CorpusLog> logs_;

 private:
  void list(const char* folder, const char* index, const char* suffix, int columns_before_count) {
    const std::string table = read_text(root_ / folder / index);
    std::string_view rows = table;
    for (next_line(rows); !rows.empty();) {
      std::string_view row = next_line(rows);
      const auto field = [&] { return std::string(next_field(row, '\t')); };
      const std::string path = root_ / folder / (field() + suffix);
      for (int column = 0; column < columns_before_count; ++column) field();
      logs_.push_back({path, std::stoul(field()), std::stod(field())});
    }
  }
};

// The index adds up lines. In one log a full pause is printed inside a young one, and the world stopped once.
CorpusLog without_nested_pause(CorpusLog log) {
  if (!log.path.ends_with("recorded/jdk11/serial.log.gz")) return log;
  return {log.path, log.pauses - 1, log.seconds - 0.209615};
}

TEST_F(LogCorpus, EveryLogGivesItsExactCountAndTotal) {
  ASSERT_FALSE(logs_.empty());
  for (const CorpusLog& listed : logs_) {
    const CorpusLog log = without_nested_pause(listed);
    const Replayed replayed({log.path});
    const auto durations = replayed.column("seconds");
    double total = 0;
    for (const double seconds : durations) total += seconds;
    EXPECT_EQ(replayed.status, 0) << log.path;
    EXPECT_EQ(durations.size(), log.pauses) << log.path;
    EXPECT_NEAR(total, log.seconds, 1e-6) << log.path;
  }
}

GcLogBatch read_corpus_log(const std::string& path) {
  GcLogReader reader;
  Result<LogInput> input = LogInput::open(path);
  std::string buffer(std::size_t{1} << 16, '\0');
  for (auto bytes = input->read(buffer); bytes && !bytes->empty(); bytes = input->read(buffer))
    reader.feed(*bytes);
  reader.finish();
  return reader.take();
}

TEST_F(LogCorpus, NoWholeLogLacksAPauseOrChangesItsJvm) {
  for (const CorpusLog& log : logs_) {
    const GcLogBatch batch = read_corpus_log(log.path);
    const bool is_excerpt = log.path.find("balanced-global-mark-docs") != std::string::npos;
    EXPECT_EQ(batch.losses.missing_pauses > 0, is_excerpt) << log.path;
    const bool ends_inside_a_pause = log.path.ends_with("g1-rotated/gc.log.2");
    EXPECT_EQ(batch.losses.unreadable_records, ends_inside_a_pause ? 1U : 0U) << log.path;
    EXPECT_EQ(batch.info.run,
              static_cast<std::uint32_t>(std::ranges::count(batch.pauses, true, &GcPause::follows_restart)))
        << log.path;
    for (const GcCycle& cycle : batch.cycles) EXPECT_GE(cycle.duration, Seconds{}) << log.path;
  }
}

TEST_F(LogCorpus, ShenandoahsCyclesStandAtTheirOwnTimes) {
  const auto cycles = read_corpus_log(root_ / "public/hotspot-unified/shenandoah-degenerated.log").cycles;
  const auto left_4772 = std::ranges::find_if(
      cycles, [](const GcCycle& cycle) { return cycle.heap && cycle.heap->after >> 20 == 4772; });
  ASSERT_NE(left_4772, cycles.end());
  EXPECT_NEAR(left_4772->end_uptime.value().count(), 1163.8, 0.1);
  EXPECT_EQ(cycles.back().heap.value().after >> 20, 4290);
}

// Coverage, and pinball loss at 0.95 over the mean pause.
struct EstimateScore {
  void add(double forecast, double actual) {
    ++count;
    covered += actual <= forecast ? 1 : 0;
    lost += actual > forecast ? 0.95 * (actual - forecast) : 0.05 * (forecast - actual);
    total += actual;
  }
  double coverage() const { return covered / count; }
  double loss() const { return lost / total; }

  double count = 0;
  double covered = 0;
  double lost = 0;
  double total = 0;
};

using EstimateScores = std::map<std::string, EstimateScore>;

// Every estimate is scored on the same pauses: those that have an upper one.
void score_estimates(const std::vector<nlohmann::json>& pauses, EstimateScores& scores) {
  for (const nlohmann::json& pause : pauses) {
    if (pause["upper"].is_null()) continue;
    for (const char* name : {"expected", "planning", "upper"})
      scores[name].add(pause[name], pause["seconds"]);
  }
}

void print_scores(std::string_view title, const EstimateScores& scores) {
  fmt::print("{}: {:.0f} pauses", title, scores.at("upper").count);
  for (const auto& [name, score] : scores)
    fmt::print("; {} {:.3f} / {:.3f}", name, score.coverage(), score.loss());
  fmt::print("\n");
}

TEST_F(LogCorpus, OnLongLogsUpperCoversWhatItPromisesAndBeatsPlanning) {
  EstimateScores all;
  for (const CorpusLog& log : logs_) {
    if (log.pauses < 300) continue;
    const auto pauses = Replayed({log.path}).pauses();
    EstimateScores scores;
    score_estimates(pauses, scores);
    score_estimates(pauses, all);
    print_scores(std::filesystem::relative(log.path, root_).string(), scores);
  }
  print_scores("all", all);
  EXPECT_NEAR(all["upper"].coverage(), 0.95, 0.02);
  EXPECT_LT(all["upper"].loss(), all["planning"].loss());
}

// With gc+ergo+heap=trace, each evacuation ends by printing what the JVM predicts for the next one.
class JvmOracle {
 public:
  explicit JvmOracle(const std::string& path) {
    std::string text(std::size_t{16} << 20, '\0');
    for (std::string_view rest = *LogInput::open(path)->read(text); !rest.empty();) read(next_line(rest));
  }

  std::vector<double> scan_cost_errors;
  std::vector<double> pending_cards_errors;

 private:
  struct Printed {
    double pending_cards = 0;
    double scanned_cards = 0;
    double scan_ms = 0;
  };

  void read(std::string_view line) {
    reader_.feed(line);
    reader_.feed("\n");
    Printed printed;
    if (line.find(") Predicted base time") != std::string_view::npos &&
        RE2::PartialMatch({line.data(), line.size()}, terms_, &printed.pending_cards, &printed.scanned_cards,
                          &printed.scan_ms)) {
      printed_ = printed;
    }
    if (reader_.pauses_waiting() > 0) end_pause();
  }

  void end_pause() {
    const Facts facts{.gc_log = reader_.take()};
    const GcPause& pause = facts.gc_log->pauses.back();
    if (pause.g1) {
      if (for_this_pause_) compare(*for_this_pause_, name_of(pause.kind));
      for_this_pause_ = std::exchange(printed_, std::nullopt);
    }
    report_ = {};
    collector_.collect(facts, {}, report_);
  }

  void compare(const Printed& printed, std::string_view kind) {
    const auto scan_cost = value_in(report_, kG1PredictedScanCost, {kind});
    const auto pending_cards = value_in(report_, kG1PredictedPendingCards, {kind});
    if (!scan_cost || !pending_cards) return;
    scan_cost_errors.push_back(std::abs(*scan_cost * printed.scanned_cards * 1000 / printed.scan_ms - 1));
    pending_cards_errors.push_back(std::abs(*pending_cards - printed.pending_cards));
  }

  RE2 terms_{R"(lb_cards (\d+) .* effective_scanned_cards (\d+) .* card_scan_time ([\d.]+))"};
  GcLogReader reader_;
  LoneCollector collector_{"g1_model"};
  Report report_;
  std::optional<Printed> printed_;
  std::optional<Printed> for_this_pause_;
};

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values.at(values.size() / 2);
}

TEST_F(LogCorpus, TheG1ModelPredictsWhatTheJvmPrints) {
  for (const char* jdk : {"jdk21", "jdk25"}) {
    const JvmOracle oracle(root_ / "recorded" / jdk / "g1-churn-full.log.gz");
    const double scan_cost_error = median_of(oracle.scan_cost_errors);
    const double pending_cards_error = median_of(oracle.pending_cards_errors);
    fmt::print("{}: {} pauses; median errors: scan cost {:.4f}%, pending cards {}\n", jdk,
               oracle.scan_cost_errors.size(), 100 * scan_cost_error, pending_cards_error);
    EXPECT_GT(oracle.scan_cost_errors.size(), 100U);
    EXPECT_LE(scan_cost_error, 0.0002);
    EXPECT_EQ(pending_cards_error, 0);
  }
}

}  // namespace
}  // namespace jvmpulse
