#include "exporter/record/recorded_history.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "collectors/state_archive.h"
#include "exporter/views/status/json_values.h"
#include "exporter/views/status/target_history.h"

namespace jvmpulse {
namespace {

using RecordedPauses = RecordedHistory::Pauses;

// A float keeps 13 of its 24 bits, which is the four digits that the routes show.
constexpr int kDroppedFloatBits = 11;
constexpr std::size_t kMostStepsInChunk = 100'000;
constexpr std::size_t kMostGaugesInChunk = 256;

std::int64_t shortened_float(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(std::isnan(value) ? NAN : value);
  return (std::int64_t{bits} + (1 << (kDroppedFloatBits - 1))) >> kDroppedFloatBits;
}

float widened_float(std::int64_t value) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(value) << kDroppedFloatBits);
}

// Keeps each number as its difference from the one before, so that a steady series is a run of zeros.
class DeltaColumn {
 public:
  explicit DeltaColumn(StateArchive& archive, std::int64_t before = 0) : archive_(archive), last_(before) {}

  void keep(std::int64_t& value) {
    const std::uint64_t delta = static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(last_);
    std::uint64_t zigzag = (delta << 1) ^ (0 - (delta >> 63));
    archive_(zigzag);
    value = last_ =
        static_cast<std::int64_t>(static_cast<std::uint64_t>(last_) + ((zigzag >> 1) ^ (0 - (zigzag & 1))));
  }
  void keep(float& value) {
    std::int64_t shortened = shortened_float(value);
    keep(shortened);
    value = widened_float(shortened);
  }
  // To the millisecond.
  void keep(double& time) {
    std::int64_t milliseconds = std::llround(time * 1000);
    keep(milliseconds);
    time = static_cast<double>(milliseconds) / 1000;
  }

 private:
  StateArchive& archive_;
  std::int64_t last_;
};

template <typename Items>
void keep_size_of(StateArchive& archive, Items& items, std::size_t most) {
  std::size_t size = items.size();
  archive(size);
  archive.require(size <= most);
  items.resize(size);
}

void keep_gauge(StateArchive& archive, RecordedHistory::Gauge& gauge, std::size_t steps) {
  gauge.mean.resize(steps);
  gauge.peak.resize(steps);
  DeltaColumn means(archive);
  for (float& mean : gauge.mean) means.keep(mean);
  for (std::size_t step = 0; step < steps; ++step)
    DeltaColumn(archive, shortened_float(gauge.mean[step])).keep(gauge.peak[step]);
}

void keep_pauses(StateArchive& archive, std::vector<RecordedPauses>& all) {
  keep_size_of(archive, all, kMostStepsInChunk);
  const auto keep_column = [&](auto RecordedPauses::*member) {
    DeltaColumn column(archive);
    for (RecordedPauses& pauses : all) column.keep(pauses.*member);
  };
  const auto keep_beside = [&](float RecordedPauses::*member, float RecordedPauses::*other) {
    for (RecordedPauses& pauses : all)
      DeltaColumn(archive, shortened_float(pauses.*other)).keep(pauses.*member);
  };
  keep_column(&RecordedPauses::at);
  keep_column(&RecordedPauses::seconds);
  keep_beside(&RecordedPauses::total_seconds, &RecordedPauses::seconds);
  keep_column(&RecordedPauses::upper);
  keep_column(&RecordedPauses::heap_after);
  keep_beside(&RecordedPauses::highest_heap_after, &RecordedPauses::heap_after);
  for (RecordedPauses& pauses : all) archive(pauses.count, pauses.kind, pauses.cause);
}

void keep_history(StateArchive& archive, RecordedHistory& history) {
  archive(history.step);
  archive.require(history.step > 0 && std::isfinite(history.step));
  keep_size_of(archive, history.times, kMostStepsInChunk);
  DeltaColumn times(archive);
  for (double& time : history.times) times.keep(time);
  history.samples.resize(history.times.size());
  for (std::uint32_t& samples : history.samples) archive(samples);

  std::vector<std::string> keys;
  keys.reserve(history.gauges.size());
  for (const auto& [key, gauge] : history.gauges) keys.push_back(key);
  keep_size_of(archive, keys, kMostGaugesInChunk);
  for (std::string& key : keys) archive(key);
  for (const std::string& key : keys) keep_gauge(archive, history.gauges[key], history.times.size());
  keep_pauses(archive, history.pauses);
}

}  // namespace

std::string encode_history(RecordedHistory history) {
  return save_as_bytes([&](StateArchive& archive) { keep_history(archive, history); });
}

std::optional<RecordedHistory> decode_history(std::string_view bytes) {
  RecordedHistory history;
  if (!restore_from_bytes(bytes, [&](StateArchive& archive) { keep_history(archive, history); }))
    return std::nullopt;
  return history;
}

StatusJson recorded_history_json(const RecordedHistory& history) {
  StatusJson means{{"time", json_array_of(history.times, json_moment)}};
  StatusJson peaks = StatusJson::object();
  for (const ChartedGauge& charted : kChartedGauges) {
    const std::string key(charted.key);
    means[key] = peaks[key] = std::vector<StatusJson>(history.times.size());
  }
  for (const auto& [key, gauge] : history.gauges) {
    if (key == "time") continue;
    means[key] = json_array_of(gauge.mean, json_figure);
    peaks[key] = json_array_of(gauge.peak, json_figure);
  }
  const auto column = [&](auto RecordedPauses::*member, auto convert) {
    return json_array_of(history.pauses,
                         [&](const RecordedPauses& pauses) { return convert(pauses.*member); });
  };
  return {{"step_seconds", json_figure(history.step)},
          {"gauges", std::move(means)},
          {"peaks", std::move(peaks)},
          {"pauses",
           {{"time", column(&RecordedPauses::at, json_moment)},
            {"kind", column(&RecordedPauses::kind, json_text)},
            {"cause", column(&RecordedPauses::cause, json_text)},
            {"seconds", column(&RecordedPauses::seconds, json_figure)},
            {"total_seconds", column(&RecordedPauses::total_seconds, json_figure)},
            {"upper_seconds", column(&RecordedPauses::upper, json_figure)},
            {"heap_after_bytes", column(&RecordedPauses::heap_after, json_figure)},
            {"heap_after_max_bytes", column(&RecordedPauses::highest_heap_after, json_figure)},
            {"count", column(&RecordedPauses::count, json_figure)}}}};
}

}  // namespace jvmpulse
