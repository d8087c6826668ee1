#include "sources/jvm/hsperfdata/pause_inference.h"

#include <algorithm>
#include <iterator>

namespace jvmpulse {
namespace {

// Rounding aside, the total encloses each pause's entry and exit.
constexpr Seconds kCounterRounding{1e-6};

// The counters tell neither young from mixed, nor one pause of a concurrent cycle from another. CMS counts
// those in with its full collections.
PauseKind kind_of_collector(std::size_t number, GcKind gc) {
  if (gc == GcKind::kZgc || number == GcCounters::kConcurrent) return PauseKind::kConcurrent;
  if (number == GcCounters::kYoung) return PauseKind::kYoung;
  return gc == GcKind::kCms ? PauseKind::kOther : PauseKind::kFull;
}

// The JVM has one cause for all its collectors. It is that of the newest pause, and of one that led straight
// to it, as a young collection may lead to a full one.
std::string_view cause_of_newest_pause(std::size_t number, const GcCounters& counters, GcKind gc) {
  constexpr Seconds kStraightAfter{0.002};
  const Seconds own_exit = counters.collectors[number]->last_exit;
  const std::size_t other = number != GcCounters::kYoung ? GcCounters::kYoung
                            : gc == GcKind::kZgc         ? GcCounters::kConcurrent
                                                         : GcCounters::kFull;
  const auto& rival = counters.collectors[other];
  const bool is_overtaken =
      !counters.collectors[number]->in_pause() && rival && rival->last_entry > own_exit + kStraightAfter;
  if (is_overtaken) return "";
  return counters.cause.empty() ? counters.last_cause : counters.cause;
}

}  // namespace

bool PauseInference::can_tell(const GcCounters& counters, const JvmStats& stats) {
  const auto is_there = [](const auto& collector) { return collector.has_value(); };
  return stats.gc != GcKind::kShenandoah &&
         std::any_of(counters.collectors.begin(), counters.collectors.end(), is_there);
}

void PauseInference::advance(const GcCounters& counters, const JvmStats& stats,
                             std::vector<CountedPause>& pauses) {
  std::vector<CountedPause> ended;
  for (std::size_t number = 0; number < logged_.size(); ++number) {
    if (counters.collectors[number]) tell(number, counters, stats, ended);
  }
  std::stable_sort(ended.begin(), ended.end(), [](const CountedPause& left, const CountedPause& right) {
    return left.pause.end_uptime < right.pause.end_uptime;
  });
  heap_.describe(counters, stats, ended);
  has_read_ = true;
  pauses.insert(pauses.end(), std::make_move_iterator(ended.begin()), std::make_move_iterator(ended.end()));
}

void PauseInference::tell(std::size_t number, const GcCounters& counters, const JvmStats& stats,
                          std::vector<CountedPause>& pauses) {
  const CollectorCounters& now = *counters.collectors[number];
  Logged& told = logged_[number];
  const std::int64_t count = now.ended() - told.count;
  const Seconds total = now.total - told.total;
  const Seconds last = now.last_exit - now.last_entry;
  // The JVM writes these one after another, so a reading may fall between two. The next one makes up for it.
  if (count > 0 && (now.last_exit <= told.until || total <= Seconds() || total + kCounterRounding < last))
    return;

  const bool has_causes = number != GcCounters::kConcurrent || stats.gc == GcKind::kZgc;
  const std::string_view cause = cause_of_newest_pause(number, counters, stats.gc);
  const auto cause_of = [&](std::int64_t first, std::int64_t newest) -> std::string_view {
    if (!has_causes) return "";
    if (first == newest && newest == told.cause_is_of) return told.cause;
    // Pauses between two of one cause are taken to have it too.
    const bool is_known = !cause.empty() && (first == now.begun || cause == told.cause);
    return is_known ? cause : kUnknownCause;
  };
  const auto add = [&](std::int64_t first, std::int64_t newest, Seconds duration, Seconds start,
                       Seconds end) {
    pauses.push_back(
        {.pause = {.kind = kind_of_collector(number, stats.gc),
                   .cause = std::string(cause_of(first, newest)),
                   .duration = duration,
                   .end_uptime = end,
                   .end_time = stats.started_at ? std::optional(*stats.started_at + end) : std::nullopt},
         .count = static_cast<std::uint64_t>(newest - first + 1),
         .start_uptime = start,
         .is_history = !has_read_});
  };

  if (count == 1) {
    add(now.ended(), now.ended(), total, now.last_exit - total, now.last_exit);
  } else if (count > 1 && now.in_pause()) {
    add(told.count + 1, now.ended(), total, told.until, now.last_exit);
  } else if (count > 1) {
    // When the earlier ones ended is unknown, so they are spaced evenly.
    const Seconds end = now.last_entry - (now.last_entry - told.until) / static_cast<double>(count);
    add(told.count + 1, now.ended() - 1, std::max(Seconds(), total - last), told.until, end);
    add(now.ended(), now.ended(), std::min(last, total), now.last_entry, now.last_exit);
  }
  if (count > 0) {
    told.count = now.ended();
    told.total = now.total;
    told.until = now.last_exit;
  }
  if (!cause.empty() && told.cause_is_of != now.begun) {
    told.cause = cause;
    told.cause_is_of = now.begun;
  }
}

}  // namespace jvmpulse
