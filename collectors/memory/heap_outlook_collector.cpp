#include "collectors/memory/heap_outlook_collector.h"

#include <algorithm>
#include <utility>

#include "predictors/heap_trend.h"

namespace jvmpulse {
namespace {

// Tells when a collection of old objects is complete. G1 spreads one over many pauses: marking ends with a
// cleanup, one more young pause follows, and then as many mixed ones as are worth it, maybe none.
class OldCycle {
 public:
  bool ends_with(const GcPause& pause) {
    if (pause.kind == PauseKind::kCleanup || pause.kind == PauseKind::kMixed) {
      young_pauses_left_ = pause.kind == PauseKind::kCleanup ? 2 : 1;
      return false;
    }
    if (pause.heap_includes_old) young_pauses_left_ = 0;
    return pause.heap_includes_old ||
           (pause.kind == PauseKind::kYoung && young_pauses_left_ > 0 && --young_pauses_left_ == 0);
  }

 private:
  int young_pauses_left_ = 0;
};

// What the pauses of one JVM have shown of its heap.
class HeapCourse {
 public:
  void learn(const GcPause& pause, const GcStep& step, std::optional<double> limit) {
    allocated_ += step.allocated_bytes.value_or(0);
    const bool old_cycle_ended = old_cycle_.ends_with(pause);
    if (!step.end || !pause.heap || !(ends_collection(pause.kind) || pause.heap_includes_old)) return;
    collected_at_ = step.end;
    // A collection straight after another says nothing of the room between two.
    if (allocated_ > 0) room_ = static_cast<double>(std::exchange(allocated_, 0));
    trend_.observe({.time = *step.end, .size = static_cast<double>(pause.heap->after)});
    if (old_cycle_ended && limit) trend_.note_old_collection(*limit);
  }

  std::optional<double> collected_at() const { return collected_at_; }

  // `age` is the seconds since the newest collection.
  std::optional<HeapGrowth> growth(double age, double limit) const {
    const double now = collected_at_.value_or(0) + age;
    const auto line = trend_.growth(now);
    if (!line) return std::nullopt;
    return HeapGrowth{line->slope, std::max(0.0, (limit - line->size_at(now)) / line->slope)};
  }

  std::optional<double> next_collection(double age, std::optional<double> rate,
                                        const Settings& settings) const {
    if (!room_ || !rate || *rate <= 0) return std::nullopt;
    const double interval = *room_ / *rate;
    // Long overdue: the application allocates far less than it did, and the forecast knows nothing of that.
    if (age > 2 * interval + to_seconds(settings.gauge_window())) return std::nullopt;
    return std::max(0.0, interval - age);
  }

 private:
  HeapTrend trend_;
  OldCycle old_cycle_;
  std::optional<double> collected_at_;
  std::int64_t allocated_ = 0;
  std::optional<double> room_;  // Bytes allocated between the last two collections.
};

std::optional<double> room_for_live_data(const HeapFigures& heap, std::string_view collector) {
  if (!heap.max || collector != "parallel") return heap.max;
  // Under pressure Parallel widens each survivor space to a third of the young generation, and leaves both
  // empty. By default the old generation is two thirds of the heap.
  const double old = heap.old_max.value_or(*heap.max * 2 / 3);
  return old + (*heap.max - old) / 3;
}

class HeapOutlookCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!figures.pause_stream) return figures.pause_stream.problem();
    const PauseStream& stream = *figures.pause_stream;
    const auto limit = room_for_live_data(figures.heap, stream.collector);
    const auto collected_before = course_.collected_at();
    for (const StreamedPause& streamed : stream.pauses) {
      if (streamed.step.starts_anew) course_ = {};
      course_.learn(streamed.pause, streamed.step, limit);
    }
    if (!stream.pauses.empty() && course_.collected_at() != collected_before) {
      read_at_ = facts.now;
      age_is_known_ = !stream.pauses.back().from_backlog || facts.subject == nullptr;
    }
    if (!stream.caught_up || !course_.collected_at()) return State::warming_up();

    HeapOutlookFigures& outlook = figures.heap_outlook;
    const double age = to_seconds(facts.now - read_at_);
    if (age_is_known_) {
      outlook.next_collection_seconds =
          course_.next_collection(age, figures.gc_forecasts.allocation.expected, settings);
      report.add(kNextCollection, outlook.next_collection_seconds);
    }
    if (!limit) return Problem{Reason::kTooLittleLogDetail, "the log does not state the heap's maximum size"};
    outlook.growth = course_.growth(age, *limit);
    if (outlook.growth) {
      report.add(kHeapGrowth, outlook.growth->bytes_per_second);
      report.add(kHeapExhaustion, outlook.growth->seconds_until_full);
    }
    return State::ok();
  }

 private:
  HeapCourse course_;
  Nanos read_at_{};            // of the newest collection
  bool age_is_known_ = false;  // A live JVM's collection from the backlog may be of any age.
};

}  // namespace

Plugin heap_outlook_plugin() {
  return {.name = "heap_outlook",
          .summary = "Time to the next collection, and until a growing heap is full.",
          .needs = {&Figures::pause_stream, &Figures::heap, &Figures::gc_forecasts},
          .gives = {&Figures::heap_outlook},
          .metrics = {&kHeapExhaustion, &kHeapGrowth, &kNextCollection},
          .make = make_collector<HeapOutlookCollector>,
          .replays = true};
}

}  // namespace jvmpulse
