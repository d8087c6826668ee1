#include "collectors/heap/heap_outlook_collector.h"

#include <algorithm>

#include "collectors/heap/heap_history.h"
#include "collectors/heap/heap_room.h"
#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {
namespace {

HistoryByPauses::Marking marking_in(const PauseStream& stream, const Result<JvmStats>& stats) {
  using Marking = HistoryByPauses::Marking;
  if (stream.source != PauseSource::kCounters || !stats || stats->gc != GcKind::kG1) return Marking::kNamed;
  return stats->version.starts_with("1.8") ? Marking::kUnseen : Marking::kCounted;
}

void note_counted_growth(const Exhaustion& growth, double limit, const HeapHistory& course,
                         HeapOutlookFigures& outlook) {
  const double on_line = limit - growth.seconds * growth.growth_per_second;
  outlook.growth = {growth.growth_per_second, growth.seconds, growth.window_seconds,
                    std::min(on_line, course.live())};
  outlook.counted_growth_window = growth.window_seconds;
  outlook.suspected_growth.reset();
}

// What collections alone say. `now` is on the course's clock.
State forecast_heap(const HeapHistory& course, double now, HeapOutlookFigures& outlook) {
  if (!course.newest) return State::warming_up();
  outlook.after_collection = course.newest->size;
  if (course.after_old) outlook.after_old_collection = course.after_old->size;
  if (const auto limit = outlook.limit ? outlook.limit : outlook.committed) {
    if (const auto confirmed = course.confirmed(*limit, now)) {
      note_counted_growth(*confirmed, *limit, course, outlook);
    } else if (const auto suspected = course.forecast.suspected(*limit, now)) {
      outlook.suspected_growth = suspected->growth_per_second;
    }
  }
  if (!outlook.limit)
    return Problem{Reason::kTooLittleLogDetail, "the log does not state the heap's maximum size"};
  return State::ok();
}

LiveGrowth growth_from(const TracedHeap& traced, double bytes_per_second, double window_seconds,
                       double limit) {
  const double seconds = (limit - traced.bytes) / bytes_per_second - traced.age_seconds;
  return {bytes_per_second, std::max(0.0, seconds), window_seconds, traced.bytes};
}

class HeapOutlookCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    HeapOutlookFigures& outlook = figures.heap_outlook;
    const HeapRoom room = heap_room_of(facts, figures);
    outlook.limit = room.limit;
    outlook.capacity = room.capacity;
    State state = follow_collections(facts, settings, figures);
    weigh_traces(figures.leaks, room.reachable, facts.now, outlook);
    report.add(kNextCollection, outlook.next_collection_seconds);
    if (!outlook.growth) return state;
    report.add(kHeapGrowth, outlook.growth->bytes_per_second);
    if (outlook.limit) report.add(kHeapExhaustion, outlook.growth->seconds_until_full);
    return outlook.limit ? State::ok() : state;
  }

  void keep(StateArchive& archive) override {
    archive.version(1)(by_pauses_, by_ticks_, of_old_, read_at_, age_is_known_);
    if (archive.is_restoring() && by_pauses_.course().newest) restored_ = by_pauses_;
  }

 private:
  State follow_collections(const Facts& facts, const Settings& settings, Figures& figures) {
    const Result<PauseStream>& stream = figures.pause_stream;
    HeapOutlookFigures& outlook = figures.heap_outlook;
    if (stream && !outlook.limit) outlook.committed = stream->largest_capacity;
    if (stream) learn_pauses(*stream, facts, outlook.limit ? outlook.limit : outlook.committed);
    const auto& newest = by_pauses_.course().newest;

    if (facts.jvm_stats && HistoryByTicks::suits(*facts.jvm_stats) && (!stream || !newest)) {
      by_ticks_.learn(*facts.jvm_stats, to_seconds(facts.now), facts.wall_time, outlook.limit);
      return forecast_heap(by_ticks_.course(), to_seconds(facts.now), outlook);
    }
    if (!stream) return stream.problem();
    if (!stream->caught_up || !newest) return State::warming_up();

    const double age = to_seconds(facts.now - read_at_);
    if (age_is_known_)
      outlook.next_collection_seconds =
          next_collection(age, figures.gc_forecasts.allocation.expected, settings);
    State state = forecast_heap(by_pauses_.course(), newest->time + age, outlook);
    if (facts.jvm_stats && HistoryOfOldGeneration::suits(*facts.jvm_stats) && outlook.limit) {
      of_old_.learn(*facts.jvm_stats, to_seconds(facts.now), newest->size, outlook.limit);
      if (stream->source == PauseSource::kCounters)
        judge_by_old_generation(facts.now, newest->time + age, outlook);
    }
    return state;
  }

  // With few cycles, what leaks stays in the young generation, and there is little garbage to hide it.
  void judge_by_old_generation(Nanos now, double time_of_pauses, HeapOutlookFigures& outlook) const {
    if (outlook.growth) outlook.suspected_growth = outlook.growth->bytes_per_second;
    outlook.growth.reset();
    outlook.counted_growth_window.reset();
    if (const auto growth = of_old_.confirmed(*outlook.limit, to_seconds(now))) {
      note_counted_growth(*growth, *outlook.limit, of_old_.course(), outlook);
    } else if (const auto climb = by_pauses_.course().climb(*outlook.limit, time_of_pauses)) {
      note_counted_growth(*climb, *outlook.limit, by_pauses_.course(), outlook);
    }
  }

  // Traces count no garbage, so where there is a recent one, it has the last word.
  void weigh_traces(const LeakFigures& leaks, std::optional<double> limit, Nanos now,
                    HeapOutlookFigures& outlook) {
    constexpr Nanos kTimeForATrace = std::chrono::minutes(1);
    counted_since_ = outlook.growth ? std::optional(counted_since_.value_or(now)) : std::nullopt;
    if (!leaks.traced || !limit) return;
    const TracedHeap& traced = *leaks.traced;
    // A thinned trace misses a leak under one element of a large array.
    const auto may_have_missed = [&](std::optional<double> size) {
      constexpr double kLeastShortfall = 0.1;
      return leaks.trace && leaks.trace->is_thinned && leaks.trace->reachable &&
             size > leaks.trace->reachable->bytes + kLeastShortfall * *limit;
    };
    if (outlook.growth && may_have_missed(outlook.after_old_collection)) return;
    if (leaks.leak) {
      outlook.growth = growth_from(traced, leaks.leak->bytes_per_second, leaks.leak->window_seconds, *limit);
      outlook.suspected_growth.reset();
      return;
    }
    if (traced.bytes_per_second && outlook.suspected_growth > 2 * *traced.bytes_per_second &&
        !may_have_missed(outlook.after_collection))
      outlook.suspected_growth.reset();
    if (!outlook.growth) return;

    const LiveGrowth counted = *outlook.growth;
    const bool is_recent =
        traced.age_seconds <= std::max(to_seconds(kTimeForATrace), counted.window_seconds / 2);
    if (!is_recent && now - *counted_since_ >= kTimeForATrace) return;
    outlook.growth.reset();
    if (!is_recent || !traced.bytes_per_second) {
      outlook.suspected_growth = counted.bytes_per_second;
    } else if (*traced.bytes_per_second >= counted.bytes_per_second / 2) {
      outlook.growth = growth_from(traced, *traced.bytes_per_second, counted.window_seconds, *limit);
    }
  }

  void learn_pauses(const PauseStream& stream, const Facts& facts, std::optional<double> limit) {
    const auto collected_at = [&] { return by_pauses_.course().newest.value_or(GrowthTrend::Point{}).time; };
    const double before = collected_at();
    const HistoryByPauses::Marking marking = marking_in(stream, facts.jvm_stats);
    for (const StreamedPause& streamed : stream.pauses) {
      if (streamed.step.starts_anew) by_pauses_ = restored_.value_or(HistoryByPauses());
      // A log's backlog tells again of what was learnt before jvmpulse restarted.
      if (restored_ && streamed.step.end <= restored_->course().newest->time) continue;
      by_pauses_.learn(streamed, limit, marking);
      if (!streamed.from_backlog) restored_.reset();
    }
    if (stream.pauses.empty() || collected_at() == before) return;
    read_at_ = facts.now;
    age_is_known_ = !stream.pauses.back().from_backlog || facts.subject == nullptr;
  }

  // `age` is the seconds since the newest collection.
  std::optional<double> next_collection(double age, std::optional<double> rate,
                                        const Settings& settings) const {
    const auto room = by_pauses_.room();
    // A log of Shenandoah's does not say what was allocated.
    const auto known = !room      ? by_pauses_.cycle_interval()
                       : rate > 0 ? std::optional(*room / *rate)
                                  : std::nullopt;
    if (!known) return std::nullopt;
    const double interval = *known;
    // Long overdue: the application allocates far less than it did, and the forecast knows nothing of that.
    if (age > 2 * interval + to_seconds(settings.gauge_window())) return std::nullopt;
    return std::max(0.0, interval - age);
  }

  HistoryByPauses by_pauses_;
  std::optional<HistoryByPauses> restored_;  // until the stream has passed it
  HistoryByTicks by_ticks_;
  HistoryOfOldGeneration of_old_;
  std::optional<Nanos> counted_since_;  // collections have shown growth
  Nanos read_at_{};                     // of the newest collection
  bool age_is_known_ = false;           // A live JVM's collection from the backlog may be of any age.
};

}  // namespace

Plugin heap_outlook_plugin() {
  return {.name = "heap_outlook",
          .summary = "Time to the next collection, and until a growing heap is full.",
          .sources = {&Facts::jvm_stats},
          .needs = {&Figures::pause_stream, &Figures::heap, &Figures::gc_forecasts, &Figures::leaks},
          .gives = {&Figures::heap_outlook},
          .metrics = {&kHeapExhaustion, &kHeapGrowth, &kNextCollection},
          .make = make_collector<HeapOutlookCollector>,
          .replays = true};
}

}  // namespace jvmpulse
