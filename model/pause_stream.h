#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "model/target_identity.h"
#include "sources/jvm/gc_kind.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

// Where a pause stands among those before it. Times are seconds on the log's best clock.
struct GcStep {
  std::optional<double> end;
  // Nothing earlier compares with this pause: it is the first one, or the JVM or its clock changed.
  bool starts_anew = false;
  std::optional<double> jvm_start;              // If it starts anew, and no pause of this JVM came before.
  std::optional<std::int64_t> allocated_bytes;  // Since the previous pause that showed the heap.
};

// Whether a pause may show the heap as a collection left it. ZGC's and Shenandoah's next pause does.
constexpr bool ends_collection(PauseKind kind) {
  return kind <= PauseKind::kFull || kind == PauseKind::kInitialMark || kind == PauseKind::kDegenerated ||
         kind == PauseKind::kConcurrent;
}

// A pause, and where it stands among those before it.
struct StreamedPause {
  Seconds mean_duration() const { return pause.duration / static_cast<double>(count); }

  GcPause pause;
  GcStep step;
  // Above 1, so many pauses are known only as a group, and `pause.duration` is their total.
  std::uint64_t count = 1;
  bool is_logged = true;             // else it is from the counters
  bool from_backlog = false;         // it may have ended long before this tick
  std::optional<double> time_ratio;  // the share of time in the last ten pauses, as of this one
};

// When a pause ended, since the Unix epoch. Its uptime is preferred, since a log's date may lack its zone.
inline std::optional<Seconds> date_of(const GcPause& pause, const TargetIdentity& target) {
  if (pause.end_uptime && target.started_at) return *target.started_at + *pause.end_uptime;
  return pause.end_time;
}

enum class PauseSource { kLog, kStdout, kCounters };

constexpr std::string_view name_of(PauseSource source) {
  return source == PauseSource::kLog ? "log" : source == PauseSource::kStdout ? "stdout" : "counters";
}

// The pauses of one target, whatever source told of them.
struct PauseStream {
  std::vector<StreamedPause> pauses;  // those that are new in this tick, oldest first
  PauseSource source = PauseSource::kLog;
  std::uint64_t missing_from_log = 0;  // in this tick; the counters stand in for them where they can
  GcKind collector;
  // False while it works through what happened before jvmpulse came. Once true, it stays true.
  bool caught_up = true;
  // Once caught up: the backlog lacks some of the JVM's pauses, so totals over it would be neither the JVM's
  // nor those that an earlier run of jvmpulse exported.
  bool backlog_is_partial = false;
  std::uint64_t before_backlog = 0;  // so many of them, where the counters tell
  bool lagging = false;              // pauses have ended that it has not yet told of
  // Why there is none, where that does not mean that none happened.
  std::optional<Problem> blind;
  // The most that the heap was seen to have committed, which is no more than its maximum.
  std::optional<std::int64_t> largest_capacity;

  // The share of time in pauses: over the newest one, and over the last ten. Once the next pause is overdue,
  // the time without one counts too.
  std::optional<double> short_time_ratio;
  std::optional<double> long_time_ratio;
};

}  // namespace jvmpulse
