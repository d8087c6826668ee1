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
  spans_.push_back({.from = from, .to = from, .shift = start - from, .clock = clock});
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

std::optional<double> LogAxis::elapsed() const {
  double seconds = 0;
  for (const AxisSpan& span : spans_) {
    if (span.clock == LogClock::kOrdinal) return std::nullopt;
    seconds += span.to - span.from;
  }
  return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

}  // namespace jvmpulse
