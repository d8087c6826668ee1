#include "collectors/heap/heap_outlook_collector.h"

#include <algorithm>

#include "collectors/heap/heap_history.h"

namespace jvmpulse {
namespace {

// By default two thirds of the heap.
double old_generation_of(double max_heap, const HeapFigures& heap) {
  return heap.old_max.value_or(max_heap * 2 / 3);
}

std::optional<double> capacity_of(const HeapFigures& heap, GcKind collector) {
  return heap.max && collector.has_fixed_generations() ? old_generation_of(*heap.max, heap) : heap.max;
}

std::optional<double> room_for_live_data(const HeapFigures& heap, GcKind collector) {
  if (!heap.max || collector != GcKind::kParallel) return heap.max;
  // Parallel leaves both survivor spaces empty, and may widen each to a third of the young generation.
  const double old = old_generation_of(*heap.max, heap);
  return old + std::max((*heap.max - old) / 3, heap.eden_committed.value_or(0));
}

HistoryByPauses::Marking marking_in(const PauseStream& stream, const Result<JvmStats>& stats) {
  using Marking = HistoryByPauses::Marking;
  if (stream.source != PauseSource::kCounters || !stats || stats->gc != GcKind::kG1) return Marking::kNamed;
  return stats->version.starts_with("1.8") ? Marking::kUnseen : Marking::kCounted;
}

std::optional<LiveGrowth> heap_growth_of(const std::optional<Exhaustion>& exhaustion) {
  if (!exhaustion) return std::nullopt;
  return LiveGrowth{exhaustion->growth_per_second, exhaustion->seconds, exhaustion->window_seconds};
}

// `now` is on the course's clock.
State forecast_heap(const HeapHistory& course, double now, HeapOutlookFigures& outlook, Report& report) {
  if (!course.newest) return State::warming_up();
  outlook.after_collection = course.newest->size;
  if (const auto limit = outlook.limit ? outlook.limit : outlook.committed) {
    outlook.growth = heap_growth_of(course.forecast.confirmed(*limit, now));
    if (!outlook.growth) outlook.suspected_growth = heap_growth_of(course.forecast.suspected(*limit, now));
  }
  if (outlook.growth) report.add(kHeapGrowth, outlook.growth->bytes_per_second);
  if (!outlook.limit)
    return Problem{Reason::kTooLittleLogDetail, "the log does not state the heap's maximum size"};
  if (outlook.growth) report.add(kHeapExhaustion, outlook.growth->seconds_until_full);
  return State::ok();
}

class HeapOutlookCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    const Result<PauseStream>& stream = figures.pause_stream;
    HeapOutlookFigures& outlook = figures.heap_outlook;
    GcKind collector = facts.jvm_stats ? facts.jvm_stats->gc : GcKind();
    if (stream && !collector.is_known()) collector = stream->collector;
    outlook.limit = room_for_live_data(figures.heap, collector);
    outlook.capacity = capacity_of(figures.heap, collector);
    if (stream && !outlook.limit) outlook.committed = stream->largest_capacity;
    if (stream) learn_pauses(*stream, facts, outlook.limit ? outlook.limit : outlook.committed);
    const auto& newest = by_pauses_.course().newest;

    if (facts.jvm_stats && HistoryByTicks::suits(*facts.jvm_stats) && (!stream || !newest)) {
      by_ticks_.learn(*facts.jvm_stats, to_seconds(facts.now), facts.wall_time, outlook.limit);
      return forecast_heap(by_ticks_.course(), to_seconds(facts.now), outlook, report);
    }
    if (!stream) return stream.problem();
    if (!stream->caught_up || !newest) return State::warming_up();

    const double age = to_seconds(facts.now - read_at_);
    if (age_is_known_) {
      outlook.next_collection_seconds =
          next_collection(age, figures.gc_forecasts.allocation.expected, settings);
      report.add(kNextCollection, outlook.next_collection_seconds);
    }
    return forecast_heap(by_pauses_.course(), newest->time + age, outlook, report);
  }

 private:
  void learn_pauses(const PauseStream& stream, const Facts& facts, std::optional<double> limit) {
    const auto collected_at = [&] { return by_pauses_.course().newest.value_or(GrowthTrend::Point{}).time; };
    const double before = collected_at();
    const HistoryByPauses::Marking marking = marking_in(stream, facts.jvm_stats);
    for (const StreamedPause& streamed : stream.pauses) {
      if (streamed.step.starts_anew) by_pauses_ = {};
      by_pauses_.learn(streamed, limit, marking);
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
  HistoryByTicks by_ticks_;
  Nanos read_at_{};            // of the newest collection
  bool age_is_known_ = false;  // A live JVM's collection from the backlog may be of any age.
};

}  // namespace

Plugin heap_outlook_plugin() {
  return {.name = "heap_outlook",
          .summary = "Time to the next collection, and until a growing heap is full.",
          .sources = {&Facts::jvm_stats},
          .needs = {&Figures::pause_stream, &Figures::heap, &Figures::gc_forecasts},
          .gives = {&Figures::heap_outlook},
          .metrics = {&kHeapExhaustion, &kHeapGrowth, &kNextCollection},
          .make = make_collector<HeapOutlookCollector>,
          .replays = true};
}

}  // namespace jvmpulse
