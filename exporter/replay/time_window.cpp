#include "exporter/replay/time_window.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <chrono>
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

}  // namespace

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

template <typename Event>
bool TimeWindow::excludes(const Event& event) {
  if (event.end_time && dated_run_ < event.run) {
    dated_run_ = event.run;
    first_date_ = *event.end_time;
  }
  const auto reading = [&](const Bound& bound) {
    std::optional<Seconds> value = bound.is_date ? event.end_time : event.end_uptime;
    if (!value && event.end_time) value = *event.end_time - first_date_;
    (value ? placed_any_ : lacked_stamp_) = true;
    return value;
  };
  return (since_ && reading(*since_).value_or(Seconds::min()) < since_->value) ||
         (until_ && reading(*until_).value_or(Seconds::max()) > until_->value);
}

void TimeWindow::apply(GcLogBatch& batch) {
  if (!since_ && !until_) return;
  std::vector<GcPause> kept;
  for (GcPause& pause : batch.pauses) {
    restart_is_pending_ |= pause.follows_restart;
    if (excludes(pause)) continue;
    pause.follows_restart = std::exchange(restart_is_pending_, false);
    kept.push_back(std::move(pause));
  }
  batch.pauses = std::move(kept);
  const auto is_outside = [this](const auto& event) { return this->excludes(event); };
  std::erase_if(batch.stalls, is_outside);
  std::erase_if(batch.cycles, is_outside);
  std::erase_if(batch.out_of_memory, is_outside);
}

std::string TimeWindow::problem() const {
  if (!lacked_stamp_) return "";
  return placed_any_ ? "some of its events lack the stamps that --since or --until needs, and are left out"
                     : "it lacks the stamps that --since or --until needs; a log without dates takes an "
                       "uptime, such as 10m";
}

}  // namespace jvmpulse
