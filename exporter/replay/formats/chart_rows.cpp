#include "exporter/replay/formats/chart_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

namespace jvmpulse {
namespace {

double sum_of_known(double one, double other) {
  return std::isnan(one) ? other : std::isnan(other) ? one : one + other;
}

double seconds_or_nan(std::optional<Seconds> time) { return time ? time->count() : NAN; }

TimedRow timed_row(double at, std::optional<Seconds> duration, std::uint32_t label) {
  return {.at = at,
          .seconds = seconds_or_nan(duration),
          .total_seconds = seconds_or_nan(duration),
          .label = label};
}

template <typename Row, typename Read>
void add_column(StatusJson& columns, std::string_view name, const ThinnedRows<Row>& series, Read read) {
  const auto& rows = series.rows();
  const auto value = [&](const Row& row) { return static_cast<double>(std::invoke(read, row)); };
  if (!rows.empty() &&
      std::all_of(rows.begin(), rows.end(), [&](const Row& row) { return std::isnan(value(row)); }))
    return;
  columns[std::string(name)] = json_array_of(rows, [&](const Row& row) { return json_exact(value(row)); });
}

template <typename Row>
StatusJson time_column(const ThinnedRows<Row>& series) {
  return {{"group_size", series.group_size()},
          {"at", json_array_of(series.rows(), [](const Row& row) { return json_moment(row.at); })}};
}

template <typename Row>
StatusJson timed_columns(const ThinnedRows<Row>& series) {
  StatusJson columns = time_column(series);
  add_column(columns, "seconds", series, &Row::seconds);
  add_column(columns, "label", series, &Row::label);
  if (series.group_size() > 1) {
    add_column(columns, "count", series, &Row::count);
    add_column(columns, "total_seconds", series, &Row::total_seconds);
  }
  return columns;
}

}  // namespace

void TimedRow::absorb(const TimedRow& next) {
  count += next.count;
  total_seconds = sum_of_known(total_seconds, next.total_seconds);
  if (next.seconds > seconds) {
    at = next.at;
    seconds = next.seconds;
    label = next.label;
  }
}

void PauseRow::absorb(const PauseRow& next) {
  if (next.seconds > seconds) upper_seconds = next.upper_seconds;
  TimedRow::absorb(next);
  allocated = sum_of_known(allocated, next.allocated);
  promoted = sum_of_known(promoted, next.promoted);
  failures += next.failures;
  std::transform(phases.begin(), phases.end(), next.phases.begin(), phases.begin(), sum_of_known);
}

void HeapRow::absorb(const HeapRow& next) {
  if (next.after > after) at = next.at;
  before = std::max(before, next.before);
  after = std::max(after, next.after);
  lowest_after = std::min(lowest_after, next.lowest_after);
}

void PauseList::add(const TimedRow& pause) {
  if (++count_ > kMaxPauses) {
    std::string().swap(text_);
    return;
  }
  const double end = std::round(1e6 * pause.at);
  const double gap = end - std::exchange(last_end_, end);
  fmt::format_to(std::back_inserter(text_), "{}{},{},{}", text_.empty() ? "" : ",", gap / 1e3,
                 std::round(1e9 * pause.seconds) / 1e6, pause.label);
}

std::uint32_t ChartRows::label_of(std::string_view kind, std::string cause) {
  return labels_.try_emplace({kind, std::move(cause)}, static_cast<std::uint32_t>(labels_.size()))
      .first->second;
}

void ChartRows::add(const PlacedEvents& events, const LogDigest& digest, const Figures& figures) {
  const auto& forecasts = figures.gc_forecasts.pauses;
  for (std::size_t index = 0; index < events.pauses.size(); ++index) {
    const auto& [streamed, at] = events.pauses[index];
    const GcPause& pause = streamed->pause;
    PauseRow row{timed_row(at, pause.duration, label_of(name_of(pause.kind), digest.counted_cause(pause)))};
    row.upper_seconds = index < forecasts.size() ? forecasts[index].forecast.upper.value_or(NAN) : NAN;
    row.allocated = std::optional<double>(streamed->step.allocated_bytes).value_or(NAN);
    row.promoted = std::optional<double>(pause.promoted_bytes).value_or(NAN);
    row.failures = pause.evacuation_failed ? 1 : 0;
    for (std::size_t phase = 0; phase < kPausePhases.size(); ++phase)
      row.phases[phase] = pause.g1 ? seconds_or_nan((*pause.g1).*kPausePhases[phase].time) : NAN;
    pauses_.add(row);
    every_pause_.add(row);
  }
  for (const auto& [stall, at] : events.stalls)
    stalls_.add(timed_row(at, stall->duration, label_of(name_of(stall->kind))));
  for (const auto& [cycle, at] : events.cycles)
    cycles_.add(timed_row(at, cycle->duration, label_of("cycle")));
  for (const auto& [error, at] : events.out_of_memory)
    errors_.add(timed_row(at, {}, label_of(name_of(error->kind))));
  for (const HeapReading& reading : events.heap) {
    const auto after = static_cast<double>(reading.change->after);
    heap_.add({reading.at, static_cast<double>(reading.change->before), after, after});
  }
}

StatusJson ChartRows::json() const {
  StatusJson labels = StatusJson::array();
  for (const auto& [label, index] : labels_)
    labels[index] = {{"kind", label.first}, {"cause", json_text(label.second)}};

  StatusJson pauses = timed_columns(pauses_);
  add_column(pauses, "upper_seconds", pauses_, &PauseRow::upper_seconds);
  add_column(pauses, "allocated_bytes", pauses_, &PauseRow::allocated);
  add_column(pauses, "promoted_bytes", pauses_, &PauseRow::promoted);
  add_column(pauses, "failures", pauses_, &PauseRow::failures);
  for (std::size_t phase = 0; phase < kPausePhases.size(); ++phase)
    add_column(pauses, kPausePhases[phase].name, pauses_,
               [&](const PauseRow& row) { return row.phases[phase]; });

  StatusJson heap = time_column(heap_);
  add_column(heap, "before_bytes", heap_, &HeapRow::before);
  add_column(heap, "after_bytes", heap_, &HeapRow::after);
  if (heap_.group_size() > 1) add_column(heap, "lowest_after_bytes", heap_, &HeapRow::lowest_after);

  return {{"labels", std::move(labels)},      {"pauses", std::move(pauses)},
          {"heap", std::move(heap)},          {"stalls", timed_columns(stalls_)},
          {"cycles", timed_columns(cycles_)}, {"errors", timed_columns(errors_)}};
}

}  // namespace jvmpulse
