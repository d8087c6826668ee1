#include "exporter/replay/time_window.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <tuple>
#include <utility>

#include "base/date.h"
#include "base/format.h"
#include "exporter/config/values.h"

namespace jvmpulse {
namespace {

std::optional<Seconds> read_uptime_bound(const std::string& text) {
  double number = 0;
  std::string unit;
  if (!RE2::FullMatch(text, R"((\d{1,9}(?:\.\d+)?) ?(s|m|min|h|d))", &number, &unit)) return std::nullopt;
  return Seconds(number * (unit == "s" ? 1 : unit == "h" ? 3600 : unit == "d" ? 86400 : 60));
}

std::optional<Seconds> read_date_bound(std::string_view text) {
  const auto date = take_date(text, DateDetail::kDay);
  return text.empty() ? date : std::nullopt;
}

// Of dates, which are large numbers.
constexpr Seconds kRoundingError{5e-7};

LogMoment moved_back(LogMoment moment, Seconds by) {
  if (moment.uptime) *moment.uptime -= by;
  if (moment.time) *moment.time -= by;
  return moment;
}

// Unlike std::erase_if, it lets `keeps` change what stays.
template <typename Event, typename Keeps>
void keep_if(std::vector<Event>& events, Keeps keeps) {
  std::vector<Event> kept;
  for (Event& event : events) {
    if (keeps(event)) kept.push_back(std::move(event));
  }
  events = std::move(kept);
}

}  // namespace

WindowCuts WindowCuts::take_until_run(std::uint32_t run) {
  WindowCuts taken = *this;
  const auto is_later = [run](const auto& cut) { return cut.run > run; };
  std::erase_if(taken.edges, is_later);
  std::erase_if(taken.pauses, is_later);
  std::erase_if(edges, std::not_fn(is_later));
  std::erase_if(pauses, std::not_fn(is_later));
  return taken;
}

std::optional<TimeWindow::Bound> TimeWindow::read_bound(const std::string& flag, const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (const auto uptime = read_uptime_bound(text)) return Bound{*uptime, false};
  if (const auto date = read_date_bound(text)) return Bound{*date, true};
  throw ConfigError(fmt::format(
      "{}: \"{}\" is neither an uptime, such as 90s, 10m or 2h, nor a date, such as 2026-01-31T02:30", flag,
      text));
}

TimeWindow::TimeWindow(const std::string& since, const std::string& until)
    : since_(read_bound("--since", since)), until_(read_bound("--until", until)) {
  if (since_ && until_ && since_->is_date == until_->is_date && since_->value >= until_->value)
    throw ConfigError("--since must come before --until");
  const auto phrase = [](std::string_view word, const std::optional<Bound>& bound, const std::string& text) {
    return bound ? fmt::format("{} {}{}", word, bound->is_date ? "" : "an uptime of ", text) : "";
  };
  const std::string limits = joined({phrase("from", since_, since), phrase("until", until_, until)}, " ");
  if (!limits.empty()) sentence_ = "Only what happened " + limits + " is counted.";
}

std::optional<TimeWindow::Position> TimeWindow::position_of(const LogMoment& end) {
  std::optional<Seconds>& first_date = runs_[end.run].first_date;
  if (!first_date) first_date = end.time;
  Position position;
  for (const auto& [bound, past] :
       {std::pair(&since_, &position.past_start), {&until_, &position.past_end}}) {
    if (!*bound) continue;
    std::optional<Seconds> reading = (*bound)->is_date ? end.time : end.uptime;
    if (!reading && end.time) reading = *end.time - *first_date;
    (reading ? placed_any_ : lacked_stamp_) = true;
    if (!reading) return std::nullopt;
    *past = *reading - (*bound)->value;
  }
  return position;
}

template <typename Event>
bool TimeWindow::clip(Event& event, Seconds& duration, Seconds lead) {
  const LogMoment end{event.end_uptime, event.end_time, event.run};
  const std::optional<Position> position = position_of(end);
  if (!position) return false;
  sightings_.push_back({end, *position, lead});
  const Seconds cut_at_end = position->past_end > kRoundingError ? position->past_end : Seconds{};
  const bool starts_inside = position->past_start >= duration - kRoundingError;
  if (starts_inside && cut_at_end == Seconds{}) return true;
  duration = (starts_inside ? duration : position->past_start) - cut_at_end;
  const LogMoment new_end = moved_back(end, cut_at_end);
  event.end_uptime = new_end.uptime;
  event.end_time = new_end.time;
  return duration > kRoundingError;
}

// What was measured over the whole pause says nothing of a part of it.
bool TimeWindow::clip_pause(GcPause& pause, WindowCuts& cuts) {
  restart_is_pending_ |= pause.follows_restart;
  const Seconds whole = pause.duration;
  const auto end = std::pair(pause.end_uptime, pause.end_time);
  const Seconds lead = pause.first_since_start ? pause.end_uptime.value_or(whole) : whole;
  if (!clip(pause, pause.duration, lead)) return false;
  pause.follows_restart = std::exchange(restart_is_pending_, false);
  if (sightings_.back().position.past_start < lead) pause.first_since_start = false;
  if (pause.duration == whole) return true;
  cuts.pauses.push_back(
      {pause.run, pause.end_uptime ? pause.end_uptime : pause.end_time, pause.duration, whole});
  pause.g1.reset();
  pause.user_cpu = pause.system_cpu = pause.stall = pause.parallel_time = pause.jvm_prediction = std::nullopt;
  if (end != std::pair(pause.end_uptime, pause.end_time)) {
    pause.heap.reset();
    pause.heap_includes_old = false;
    pause.allocated_bytes = pause.promoted_bytes = pause.copied_bytes = std::nullopt;
  }
  return true;
}

bool TimeWindow::clip_cycle(GcCycle& cycle) {
  Seconds duration = cycle.duration.value_or(Seconds{});
  if (!clip(cycle, duration, duration)) return false;
  if (cycle.duration) cycle.duration = duration;
  if (sightings_.back().position.past_end > kRoundingError) cycle.heap.reset();
  return true;
}

// With these, the time that is counted reaches to the window's ends, and not only to the events inside it.
std::vector<LogMoment> TimeWindow::edges_among_sightings() {
  std::ranges::stable_sort(sightings_, {}, [](const Sighting& sighting) {
    return std::tuple(sighting.end.run, sighting.end.uptime, sighting.end.time);
  });
  std::vector<LogMoment> edges;
  for (const auto& [end, position, lead] : std::exchange(sightings_, {})) {
    Run& run = runs_[end.run];
    run.ran_before_start |= position.past_start < lead;
    run.ran_before_end |= position.past_end < lead;
    if (position.past_start <= Seconds{} || !run.ran_before_end || run.has_end) continue;
    const bool is_past_end = position.past_end > Seconds{};
    if (!std::exchange(run.has_start, true) && (run.ran_before_start || is_past_end)) {
      const Seconds back = run.ran_before_start ? position.past_start : lead;
      run.has_end = back <= position.past_end;  // an uptime and a date may leave nothing of a JVM
      if (run.has_end) continue;
      edges.push_back(moved_back(end, back));
    }
    run.has_end = is_past_end;
    if (is_past_end) edges.push_back(moved_back(end, position.past_end));
  }
  return edges;
}

WindowCuts TimeWindow::apply(GcLogBatch& batch) {
  WindowCuts cuts;
  if (!since_ && !until_) return cuts;
  const auto clip_moment = [this](auto& event) {
    Seconds none{};
    return this->clip(event, none, none);
  };
  keep_if(batch.pauses, [&](GcPause& pause) { return clip_pause(pause, cuts); });
  // Pacing is a sum of many short waits, with no start of its own.
  keep_if(batch.stalls, [&](GcStall& stall) {
    return stall.kind == StallKind::kPacing ? clip_moment(stall)
                                            : clip(stall, stall.duration, stall.duration);
  });
  keep_if(batch.cycles, [this](GcCycle& cycle) { return clip_cycle(cycle); });
  keep_if(batch.out_of_memory, clip_moment);
  cuts.edges = edges_among_sightings();
  runs_.erase(runs_.begin(), runs_.lower_bound(batch.info.run));
  return cuts;
}

std::string TimeWindow::problem() const {
  if (!lacked_stamp_) return "";
  return placed_any_ ? "some of its events lack the stamps that --since or --until needs, and are left out"
                     : "it lacks the stamps that --since or --until needs; a log without dates takes an "
                       "uptime, such as 10m";
}

}  // namespace jvmpulse
