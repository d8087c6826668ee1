#include "exporter/replay/summary/log_axis.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace jvmpulse {

double LogAxis::place(const EventStamp& stamp) {
  if (spans_.empty() || stamp.run > run_) start_jvm(stamp);
  double at = spans_.back().to;
  if (spans_.back().clock == LogClock::kOrdinal) {
    ++at;
  } else if (const auto& reading = spans_.back().clock == LogClock::kDate ? stamp.time : stamp.uptime) {
    follow_clock(stamp, reading->count());
    at = std::max(reading->count() - spans_.back().shift, spans_.back().from);
  }
  spans_.back().to = std::max(spans_.back().to, at);
  spans_.back().max_heap_bytes = stamp.max_heap_bytes;
  latest_[stamp.series] = at;
  return at;
}

void LogAxis::start_jvm(const EventStamp& stamp) {
  const LogClock clock = stamp.time ? LogClock::kDate : stamp.uptime ? LogClock::kUptime : LogClock::kOrdinal;
  const double start = (stamp.time.value_or(stamp.uptime.value_or(stamp.lead)) - stamp.lead).count();
  double from = 0;
  if (!spans_.empty()) {
    ++restarts_;
    const AxisSpan& last = spans_.back();
    const bool gap_is_known = clock == LogClock::kDate && last.clock == LogClock::kDate;
    from = gap_is_known ? std::max(last.to, start - last.shift) : last.to;
  }
  spans_.push_back({.from = from, .to = from, .shift = start - from, .clock = clock, .run = stamp.run});
  run_ = stamp.run;
  started_at_.reset();
}

// Uptime shows by how much the date was set. Without it, only a step back can be seen.
void LogAxis::follow_clock(const EventStamp& stamp, double reading) {
  constexpr double kJitter = 2;
  AxisSpan span = spans_.back();
  double step = 0;
  if (span.clock == LogClock::kDate && stamp.uptime) {
    const double started_at = reading - stamp.uptime->count();
    step = started_at - std::exchange(started_at_, started_at).value_or(started_at);
  } else if (reading - span.shift < latest_[stamp.series] - kJitter) {
    step = reading - span.shift - (span.to + stamp.lead.count());
  }
  if (std::abs(step) < kJitter) return;
  span.from = span.to;
  span.shift += step;
  span.starts_jvm = false;
  spans_.push_back(span);
}

// A date that was set back has two places. It is taken for the first.
std::optional<double> LogAxis::place_of(const LogMoment& moment) const {
  std::optional<double> place;
  double least_distance = INFINITY;
  for (auto span = std::ranges::lower_bound(spans_, moment.run, {}, &AxisSpan::run);
       span != spans_.end() && span->run == moment.run; ++span) {
    const auto& reading = span->clock == LogClock::kDate ? moment.time : moment.uptime;
    if (!reading || span->clock == LogClock::kOrdinal) continue;
    const double exact = reading->count() - span->shift;
    const double inside = std::clamp(exact, span->from, span->to);
    if (std::abs(exact - inside) >= least_distance) continue;
    least_distance = std::abs(exact - inside);
    place = inside;
  }
  return place;
}

LogMoment LogAxis::moment_at(double place) const {
  const auto span = std::ranges::lower_bound(spans_, place, {}, &AxisSpan::to);
  if (span == spans_.end() || span->clock == LogClock::kOrdinal) return {};
  LogMoment moment{.run = span->run};
  (span->clock == LogClock::kDate ? moment.time : moment.uptime) = Seconds(place + span->shift);
  return moment;
}

bool LogAxis::lacks_times() const {
  return std::ranges::any_of(spans_, [](const AxisSpan& span) { return span.clock == LogClock::kOrdinal; });
}

std::optional<double> LogAxis::elapsed() const {
  if (lacks_times()) return std::nullopt;
  double seconds = 0;
  for (const AxisSpan& span : spans_) seconds += span.to - span.from;
  return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

}  // namespace jvmpulse
