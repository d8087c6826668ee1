#include "exporter/record/history_merger.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmpulse {

void HistoryMerger::Cell::add(float mean_of_more, float peak_of_more, std::uint32_t more) {
  if (std::isnan(mean_of_more) || more == 0) return;
  peak = samples == 0 ? peak_of_more : std::max(peak, peak_of_more);
  samples += more;
  mean += (mean_of_more - mean) * (static_cast<float>(more) / static_cast<float>(samples));
}

std::size_t HistoryMerger::column_of(std::string_view key) {
  const auto column = static_cast<std::size_t>(std::ranges::find(keys_, key) - keys_.begin());
  if (column == keys_.size()) keys_.emplace_back(key);
  return column;
}

std::int64_t HistoryMerger::number_of(double time) const { return std::llround(std::floor(time / step_)); }

HistoryMerger::Step& HistoryMerger::count_in_step(double time, std::uint32_t samples) {
  Step& step = steps_.try_emplace(steps_.end(), number_of(time))->second;
  step.time = std::max(step.time, time);
  step.samples += samples;
  step.cells.resize(keys_.size());
  return step;
}

void HistoryMerger::add_sample(double time, const std::vector<std::string_view>& keys,
                               const std::vector<float>& values) {
  if (keys_.empty()) keys_.assign(keys.begin(), keys.end());
  Step& step = count_in_step(time, 1);
  for (std::size_t column = 0; column < values.size(); ++column)
    step.cells.at(column).add(values[column], values[column], 1);
}

void HistoryMerger::add(const RecordedHistory::Pauses& pauses) {
  const auto [entry, is_new] = pauses_.try_emplace(number_of(pauses.at), pauses);
  if (is_new) return;
  RecordedHistory::Pauses& known = entry->second;
  if (pauses.seconds > known.seconds) {
    known.at = pauses.at;
    known.seconds = pauses.seconds;
    known.upper = pauses.upper;
    known.kind = pauses.kind;
    known.cause = pauses.cause;
  }
  known.count += pauses.count;
  known.total_seconds += pauses.total_seconds;
  known.heap_after = std::fmin(known.heap_after, pauses.heap_after);
  known.highest_heap_after = std::fmax(known.highest_heap_after, pauses.highest_heap_after);
}

void HistoryMerger::add(const RecordedHistory& history, double since, double until) {
  std::vector<std::pair<std::size_t, const RecordedHistory::Gauge*>> columns;
  columns.reserve(history.gauges.size());
  for (const auto& [key, gauge] : history.gauges) columns.emplace_back(column_of(key), &gauge);
  for (std::size_t row = 0; row < history.times.size(); ++row) {
    if (history.times[row] < since || history.times[row] > until) continue;
    longest_step_ = std::max(longest_step_, history.step);
    Step& step = count_in_step(history.times[row], history.samples[row]);
    for (const auto& [column, gauge] : columns)
      step.cells[column].add(gauge->mean[row], gauge->peak[row], history.samples[row]);
  }
  for (const RecordedHistory::Pauses& pauses : history.pauses) {
    if (pauses.at >= since && pauses.at - pauses.seconds <= until) add(pauses);
  }
}

RecordedHistory HistoryMerger::merged() const {
  RecordedHistory history{.step = longest_step_};
  for (const auto& [number, step] : steps_) {
    history.times.push_back(step.time);
    history.samples.push_back(step.samples);
  }
  for (std::size_t column = 0; column < keys_.size(); ++column) {
    RecordedHistory::Gauge gauge;
    bool is_ever_known = false;
    for (const auto& [number, step] : steps_) {
      const bool is_known = column < step.cells.size() && step.cells[column].samples > 0;
      gauge.mean.push_back(is_known ? step.cells[column].mean : NAN);
      gauge.peak.push_back(is_known ? step.cells[column].peak : NAN);
      is_ever_known = is_ever_known || is_known;
    }
    if (is_ever_known) history.gauges.emplace(keys_[column], std::move(gauge));
  }
  for (const auto& [number, pauses] : pauses_) history.pauses.push_back(pauses);
  return history;
}

}  // namespace jvmpulse
