// Writes the record that a server would have after some days of busy JVMs, for record_bench.py.
//
//   record_simulation FOLDER DAYS JVMS
//
// The JVMs are made up: most gauges are noise, which packs worst, and each step has a pause. Each JVM has two
// incidents a day with 24 KiB of attachments each, and ends every third day. Rows go through the real store
// and its upkeep. Only to save time, what will be coarsened in the end is sampled at the coarser step at
// once.

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "exporter/http/gzip.h"
#include "exporter/record/history_merger.h"
#include "exporter/record/record_store.h"
#include "exporter/views/status/target_history.h"

namespace jvmpulse {
namespace {

constexpr double kHour = 3600;
constexpr double kBetweenIncidents = 12 * kHour;
constexpr double kLifetime = 72 * kHour;
constexpr double kFineFor = 7 * kHour;
constexpr double kFineChunk = 240;

class SimulatedJvm {
 public:
  SimulatedJvm(int number, double start, double end)
      : name_(fmt::format("service-{}", number)),
        start_(start - number * kHour),
        end_(end),
        random_(static_cast<unsigned>(number)) {
    for (const ChartedGauge& gauge : kChartedGauges) keys_.push_back(gauge.key);
  }

  void add_hour(double since, RecordRows& rows) {
    const double until = since + kHour;
    const double born = since - std::fmod(since - start_, kLifetime);
    RecordedLife life{.id = record_id_of(fmt::format("{} {}", name_, born)),
                      .target = name_,
                      .pid = 7,
                      .vm = "hotspot",
                      .started = born,
                      .first_seen = born,
                      .last_seen = until - 1,
                      .is_over = until - born >= kLifetime};
    if (life.is_over)
      life.exit = {.time = until, .reason = ExitReason::kKilled, .evidence = "It was killed."};
    const bool has_incident = std::fmod(until - start_, kBetweenIncidents) == 0;
    if (has_incident) add_incident(life, until - kFineChunk, rows);
    const double fine_from = end_ - since <= kFineFor ? since : has_incident ? until - 4 * kFineChunk : until;
    if (fine_from > since) rows.put(chunk(life.id, since, fine_from, 30));
    for (int part = 0; fine_from + part * kFineChunk < until; ++part)
      rows.put(chunk(life.id, fine_from + part * kFineChunk, fine_from + (part + 1) * kFineChunk, 2));
    rows.put(SavedState{life.id, until, life.is_over ? "" : noise(8 << 10)});
    rows.put(std::move(life));
  }

 private:
  float around(float value) { return value * std::uniform_real_distribution<float>(0.5, 1.5)(random_); }

  // Letters, which pack to five eighths.
  std::string noise(std::size_t size) {
    std::string text(size, ' ');
    for (char& letter : text) letter = static_cast<char>('a' + random_() % 26);
    return text;
  }

  HistoryChunk chunk(const std::string& life, double since, double until, double step) {
    HistoryMerger steps(step);
    std::vector<float> values(keys_.size());
    for (int sample = 0; since + sample * step / 2 < until; ++sample) {
      const double time = since + sample * step / 2;
      for (std::size_t gauge = 0; gauge < keys_.size(); ++gauge) {
        const std::string_view key = keys_[gauge];
        const bool is_limit = contains(key, "max") || contains(key, "limit") || contains(key, "entitlement");
        const float usual = contains(key, "bytes") ? 1e9F : 0.5F;
        values[gauge] = is_limit ? 4 * usual : around(usual);
      }
      steps.add_sample(time, keys_, values);
      const float seconds = around(0.01F);
      const float heap = around(3e8F);
      steps.add({time, seconds, seconds, around(0.02F), heap, heap, 1, "young", "G1 Evacuation Pause"});
    }
    return {chunk_id_of(life, since), life, since, until - 1, encode_history(steps.merged())};
  }

  void add_incident(const RecordedLife& life, double opened, RecordRows& rows) {
    const std::string id = record_id_of(fmt::format("{} {}", life.id, opened));
    rows.put(Incident{.id = id,
                      .life = life.id,
                      .target = name_,
                      .finding = "requests_unanswered",
                      .title = "Requests go unanswered",
                      .severity = Severity::kCritical,
                      .subject = "shop.Orders.find:88",
                      .first_evidence = noise(200),
                      .evidence = noise(200),
                      .remedy = noise(200),
                      .opened = opened,
                      .last_seen = opened + 100,
                      .closed = opened + 100});
    for (const double taken : {opened, opened + 60}) {
      const std::string json = fmt::format(
          R"({{"target":"{}","time":{},"title":"","notes":["{}"],"deadlocks":[],"groups":[],"threads":[]}})",
          name_, taken, noise(19 << 10));
      rows.put(
          StoredAttachment{{record_id_of(id + json), life.id, AttachmentKind::kStacks, taken}, gzip(json)});
    }
  }

  std::string name_;
  double start_;
  double end_;
  std::minstd_rand random_;
  std::vector<std::string_view> keys_;
};

void simulate(const std::string& folder, int days, int count) {
  const double end =
      std::floor(to_seconds(std::chrono::system_clock::now().time_since_epoch()) / kHour) * kHour;
  const double start = end - days * 24 * kHour;
  // Without a limit, so that nothing is dropped to make it fit.
  RecordStore store({.path = folder, .max_bytes = std::int64_t{1} << 40});
  std::vector<SimulatedJvm> jvms;
  jvms.reserve(static_cast<std::size_t>(count));
  for (int number = 1; number <= count; ++number) jvms.emplace_back(number, start, end);
  std::int64_t largest = 0;
  for (int hour = 0; hour < days * 24; ++hour) {
    for (SimulatedJvm& jvm : jvms) {
      RecordRows rows;
      jvm.add_hour(start + hour * kHour, rows);
      store.write(std::move(rows));
      largest = std::max(largest, store.bytes());
    }
    while (store.keep_up(start + (hour + 1) * kHour)) {
    }
  }
  fmt::print("{}\n", largest);
}

}  // namespace
}  // namespace jvmpulse

int main(int count, char** words) try {
  const std::span arguments(words, static_cast<std::size_t>(count));
  if (count != 4) {
    std::fputs("usage: record_simulation FOLDER DAYS JVMS\n", stderr);
    return 2;
  }
  jvmpulse::simulate(arguments[1], std::stoi(arguments[2]), std::stoi(arguments[3]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
