#include "collectors/memory/heap_outlook_collector.h"

#include <algorithm>
#include <utility>

#include "collectors/findings/finding_metrics.h"
#include "collectors/gc/gc_forecast_collector.h"
#include "collectors/gc/gc_timeline.h"
#include "collectors/jvm/jvm_stats_collector.h"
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
  void report_growth(double age, double limit, Report& report) const {
    const double now = collected_at_.value_or(0) + age;
    const auto line = trend_.growth(now);
    if (!line) return;
    report.add(kHeapGrowth, line->slope);
    report.add(kHeapExhaustion, std::max(0.0, (limit - line->size_at(now)) / line->slope));
  }

  void report_next_collection(double age, const Settings& settings, Report& report) const {
    const auto rate = report.value(kGcAllocationForecast, {"expected"});
    if (!room_ || !rate || *rate <= 0) return;
    const double interval = *room_ / *rate;
    // Long overdue: the application allocates far less than it did, and the forecast knows nothing of that.
    if (age > 2 * interval + to_seconds(settings.gauge_window())) return;
    report.add(kNextCollection, std::max(0.0, interval - age));
  }

 private:
  HeapTrend trend_;
  OldCycle old_cycle_;
  std::optional<double> collected_at_;
  std::int64_t allocated_ = 0;
  std::optional<double> room_;  // Bytes allocated between the last two collections.
};

std::optional<double> room_for_live_data(const GcLogInfo& info, const Report& report) {
  auto heap = report.value(kHeapMax);
  if (!heap) heap = info.max_heap_bytes;
  if (!heap || info.collector != "parallel") return heap;
  // Under pressure Parallel widens each survivor space to a third of the young generation, and leaves both
  // empty. By default the old generation is two thirds of the heap.
  const double old = report.value(kHeapPoolMax, {"old"}).value_or(*heap * 2 / 3);
  return old + (*heap - old) / 3;
}

class HeapOutlookCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Report& report) override {
    if (!facts.gc_log) return facts.gc_log.problem();
    const GcLogBatch& log = *facts.gc_log;
    const auto limit = room_for_live_data(log.info, report);
    const auto collected_before = course_.collected_at();
    for (const GcPause& pause : log.pauses) {
      const GcStep step = timeline_.step(pause);
      if (step.starts_anew) course_ = {};
      course_.learn(pause, step, limit);
    }
    const bool in_backlog = std::exchange(in_backlog_, !log.caught_up);
    if (course_.collected_at() != collected_before) {
      read_at_ = facts.now;
      age_is_known_ = !in_backlog || facts.subject == nullptr;
    }
    if (!log.caught_up || !course_.collected_at()) return State::warming_up();

    const double age = to_seconds(facts.now - read_at_);
    if (age_is_known_) course_.report_next_collection(age, settings, report);
    if (!limit) return Problem{Reason::kTooLittleLogDetail, "the log does not state the heap's maximum size"};
    course_.report_growth(age, *limit, report);
    return State::ok();
  }

 private:
  GcTimeline timeline_;
  HeapCourse course_;
  Nanos read_at_{};  // of the newest collection
  bool in_backlog_ = true;
  bool age_is_known_ = false;  // A live JVM's collection from the backlog may be of any age.
};

}  // namespace

Plugin heap_outlook_plugin() {
  return {.name = "heap_outlook",
          .summary = "Time to the next collection, and until a growing heap is full.",
          .sources = {Source::kGcLog},
          .metrics = {&kHeapExhaustion, &kHeapGrowth, &kNextCollection},
          .make = make_collector<HeapOutlookCollector>};
}

}  // namespace jvmpulse
