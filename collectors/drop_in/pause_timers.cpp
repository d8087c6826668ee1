#include "collectors/drop_in/pause_timers.h"

#include <utility>

#include "base/text.h"
#include "collectors/drop_in/beans.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostPauseTimers = 32;
constexpr std::size_t kLongestTimerCause = 64;
constexpr Nanos kOverheadWindow = std::chrono::minutes(5);

// Empty for a pause of which the JVM sends no notification.
std::optional<PauseTimers::Tags> timer_tags_of(const GcPause& pause, const JvmStats& stats) {
  const bool is_minor = pause.kind == PauseKind::kYoung || pause.kind == PauseKind::kMixed;
  const bool is_major = pause.kind == PauseKind::kFull;
  const std::string_view bean = stats.gc == GcKind::kShenandoah
                                    ? "Shenandoah Pauses"
                                    : collector_bean(stats, is_minor   ? "young"
                                                            : is_major ? "full"
                                                                       : "concurrent");
  if (bean.empty()) return std::nullopt;
  std::string cause = pause.cause.empty() ? "unknown" : printable(pause.cause.substr(0, kLongestTimerCause));
  std::string action = is_minor ? "end of minor GC" : "end of major GC";
  if (bean.ends_with("Pauses")) {
    action = "end of GC pause";
  } else if (!is_minor && !is_major) {
    action = "end of concurrent GC pause";
    cause = "No GC";
  }
  return PauseTimers::Tags{std::move(action), std::move(cause), std::string(bean)};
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
    paused += seconds;
    auto tags = timer_tags_of(each.pause, stats);
    if (!tags) continue;
    if (timers_.size() >= kMostPauseTimers && !timers_.contains(*tags)) (*tags)[1] = "other";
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
