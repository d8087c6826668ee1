#include "collectors/drop_in/pause_timers.h"

#include <utility>

#include "base/text.h"
#include "collectors/drop_in/beans.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostPauseTimers = 32;
constexpr std::size_t kLongestTimerCause = 64;
constexpr Nanos kOverheadWindow = std::chrono::minutes(5);

bool is_minor_pause(const GcPause& pause) {
  return pause.kind == PauseKind::kYoung || pause.kind == PauseKind::kMixed;
}

// Such as G1's remark and cleanup.
bool is_within_marking(const GcPause& pause, const JvmStats& stats) {
  return !stats.gc.is_concurrent() && !is_minor_pause(pause) && pause.kind != PauseKind::kFull;
}

// Its notifications name the pause. The two around the updating of references are of one kind here.
std::string_view shenandoah_action(PauseKind kind, const JvmStats& stats) {
  if (feature_release_of(stats) < 17) return "end of GC pause";
  switch (kind) {
    case PauseKind::kInitialMark:
      return "Init Mark";
    case PauseKind::kRemark:
      return "Final Mark";
    default:
      return "unknown";
  }
}

// Empty for a pause of which the JVM sends no notification.
std::optional<PauseTimers::Tags> timer_tags_of(const GcPause& pause, const JvmStats& stats) {
  const std::string cause =
      pause.cause.empty() ? "unknown" : printable(pause.cause.substr(0, kLongestTimerCause));
  if (stats.gc == GcKind::kShenandoah)
    return PauseTimers::Tags{std::string(shenandoah_action(pause.kind, stats)), cause, "Shenandoah Pauses"};
  const bool is_minor = is_minor_pause(pause);
  const std::string_view other_kind = pause.kind == PauseKind::kFull ? "full" : "concurrent";
  const std::string bean(collector_bean(stats, is_minor ? "young" : other_kind));
  if (bean.empty()) return std::nullopt;
  if (stats.gc == GcKind::kZgc) return PauseTimers::Tags{"end of GC pause", cause, bean};
  if (is_within_marking(pause, stats))
    return PauseTimers::Tags{"end of concurrent GC pause", std::string(PauseTimers::kNoCause), bean};
  return PauseTimers::Tags{is_minor ? "end of minor GC" : "end of major GC", cause, bean};
}

}  // namespace

void PauseTimers::update(const PauseStream& stream, const JvmStats& stats, Nanos now) {
  if (now - minute_began_ >= std::chrono::minutes(1)) {
    minute_began_ = now;
    for (auto& [tags, timer] : timers_) timer.longest_before = std::exchange(timer.longest_now, 0);
  }
  double paused = 0;
  for (const StreamedPause& each : stream.pauses) {
    if (each.from_backlog) continue;
    const double seconds = each.pause.duration.count();
    if (!is_within_marking(each.pause, stats)) paused += seconds;
    auto tags = timer_tags_of(each.pause, stats);
    if (!tags) continue;
    if (timers_.size() >= kMostPauseTimers && !timers_.contains(*tags) && !tags->is_concurrent_phase())
      tags->cause = "other";
    Timer& timer = timers_[*tags];
    timer.summary.count += each.count;
    timer.summary.sum += seconds;
    // Of a group only the mean is known.
    timer.longest_now = std::max(timer.longest_now, seconds / static_cast<double>(each.count));
  }
  const auto before = std::exchange(last_tick_, now);
  if (before && now > *before)
    paused_.add(paused / to_seconds(now - *before), now - *before, kOverheadWindow);
}

}  // namespace jvmpulse
