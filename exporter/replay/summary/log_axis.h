#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace jvmpulse {

enum class LogClock : std::uint8_t { kDate, kUptime, kOrdinal };

constexpr std::string_view name_of(LogClock clock) {
  return clock == LogClock::kDate ? "date" : clock == LogClock::kUptime ? "uptime" : "ordinal";
}

// A stretch of the axis over which one JVM's clock ran evenly.
struct AxisSpan {
  double from = 0;
  double to = 0;
  double shift = 0;  // added to a place on the axis, it gives the log's own stamp
  LogClock clock = LogClock::kOrdinal;
  bool starts_jvm = true;  // or else the clock was set
  std::optional<std::int64_t> max_heap_bytes;
  std::uint32_t run = 0;
};

// When an event ended, as the log has it.
struct EventStamp {
  static constexpr std::size_t kSeries = 5;

  std::size_t series = 0;  // within one, events come in the order in which they ended
  std::uint32_t run = 0;
  std::optional<Seconds> uptime;
  std::optional<Seconds> time;
  Seconds lead{};  // how long before this moment the JVM is known to have run
  std::optional<std::int64_t> max_heap_bytes;
};

// One line of time for a whole log, in seconds from 0. It goes on across restarts and clocks that are set.
class LogAxis {
 public:
  double place(const EventStamp& stamp);

  // Of a moment among those that have been placed; unknown without stamps.
  std::optional<double> place_of(const LogMoment& moment) const;
  LogMoment moment_at(double place) const;

  const std::vector<AxisSpan>& spans() const { return spans_; }
  std::uint64_t restarts() const { return restarts_; }
  // The time that the log covers, less that between one JVM and the next; unknown without stamps.
  std::optional<double> elapsed() const;
  bool lacks_times() const;

 private:
  void start_jvm(const EventStamp& stamp);
  void follow_clock(const EventStamp& stamp, double reading);

  std::vector<AxisSpan> spans_;
  std::uint32_t run_ = 0;
  std::uint64_t restarts_ = 0;
  std::optional<double> started_at_;  // the JVM's date less its uptime
  std::array<double, EventStamp::kSeries> latest_{};
};

}  // namespace jvmpulse
