#include <algorithm>
#include <utility>

#include "collectors/gc/symptoms/gc_event.h"
#include "collectors/gc/symptoms/gc_watch.h"
#include "collectors/gc/symptoms/out_of_memory_watch.h"
#include "collectors/gc/symptoms/symptom_steps.h"

namespace jvmpulse {
namespace {

// Of a log's time, between two moments that the rules are asked about.
constexpr double kSecondsBetweenMoments = 5;
constexpr double kLongAgoSeconds = 2 * GcWatch::kRecurrenceWindowSeconds;

void add_gc_event(GcWatch& watch, const GcEvent& event, const HeapShape& heap, double at) {
  if (const auto* streamed = event.as<StreamedPause>()) {
    watch.add(streamed->pause, static_cast<double>(streamed->count), heap, at);
  } else if (const auto* cycle = event.as<GcCycle>()) {
    watch.add(*cycle, heap, at);
  } else if (const auto* stall = event.as<GcStall>()) {
    watch.add(*stall, at);
  }
}

void add_gc_event(OutOfMemoryWatch& watch, const GcEvent& event, double at) {
  if (const auto* streamed = event.as<StreamedPause>()) {
    // A group from before we came may span days.
    const bool is_past_group = streamed->from_backlog && streamed->count > 1;
    watch.add(streamed->pause, is_past_group ? 1 : static_cast<double>(streamed->count), at);
  } else if (const auto* cycle = event.as<GcCycle>()) {
    watch.add_collection(cycle->cause, at);
  } else if (const auto* stall = event.as<GcStall>()) {
    if (stall->kind == StallKind::kAllocation) watch.add_collection("Allocation Stall", at);
  } else if (const auto* error = event.as<OutOfMemory>()) {
    watch.add(*error, at);
  }
}

// Where something from before this tick lies on the clock of the ticks.
double tick_time_of(const LogMoment& stamp, const Facts& facts) {
  constexpr Seconds kClockError{1};
  std::optional<Seconds> date = stamp.time;
  if (stamp.uptime && facts.target.started_at) date = *facts.target.started_at + *stamp.uptime;
  const bool is_dated = date && *date <= facts.wall_time + kClockError;
  return to_seconds(facts.now) -
         (is_dated ? std::max(0.0, to_seconds(facts.wall_time) - date->count()) : kLongAgoSeconds);
}

bool log_gives_collections(const Facts& facts, const Figures& figures) {
  return facts.gc_log && figures.pause_stream && figures.pause_stream->source != PauseSource::kCounters;
}

OutOfMemoryWatch::Sight sight_of(const Facts& facts, const Figures& figures) {
  const GcKind collector = figures.jvm.gc;
  const bool has_log = log_gives_collections(facts, figures);
  const auto has_switch = [&](std::string_view name) {
    return facts.options && facts.options->is_switched_on(name);
  };
  const bool has_causes = has_log || !collector.is_concurrent();
  return {.collector = collector,
          .collections = (has_log || facts.jvm_stats) && collector != GcKind::kEpsilon,
          .causes = has_causes,
          .explicit_gc = facts.options && has_causes && !has_switch("DisableExplicitGC") &&
                         (has_log || !has_switch("ExplicitGCInvokesConcurrent")),
          .output = facts.subject == nullptr || (facts.output && facts.output->has_both_streams)};
}

MemoryLevels levels_of(const Figures& figures, const GcSymptoms& symptoms) {
  const auto share_of = [&](Resource resource) {
    const ResourceOutlook* outlook = figures.resources.find(resource);
    return outlook != nullptr ? std::optional(outlook->utilization()) : std::nullopt;
  };
  const HeapFigures& heap = figures.heap;
  return {.heap = heap.used && heap.max > 0 ? std::optional(*heap.used / *heap.max) : std::nullopt,
          .heap_is_full = symptoms.full_heap.has_value(),
          .metaspace = std::max(share_of(Resource::kMetaspace), share_of(Resource::kClassSpace)),
          .direct_memory = share_of(Resource::kDirectMemory),
          .threads = share_of(Resource::kThreads)};
}

class GcSymptomsStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    const auto events = gc_events_in_order(figures.pause_stream, facts.gc_log);
    if (facts.gc_log && facts.now == Nanos{}) {  // a replay has no clock of its own
      follow_log(events, *facts.gc_log, figures.gc_symptoms);
    } else {
      follow_live(events, facts, figures);
    }
    return State::ok();
  }

 private:
  void follow_live(const std::vector<GcEvent>& events, const Facts& facts, Figures& figures) {
    const double now = to_seconds(facts.now);
    const HeapShape heap{figures.jvm.gc, figures.heap.max, figures.heap.old_max};
    const bool has_source = figures.pause_stream || facts.jvm_stats;
    const bool catching_up = !watch_ || in_backlog_;
    if (!watch_ && has_source) watch_.emplace(now);
    in_backlog_ = figures.pause_stream && !figures.pause_stream->caught_up;
    OutOfMemoryWatch::Sight sight = sight_of(facts, figures);
    sight.tick_seconds = now - std::exchange(last_tick_, now).value_or(now);
    errors_.look_with(sight);

    for (const GcEvent& event : events) {
      const auto* streamed = event.as<StreamedPause>();
      const bool is_past = streamed != nullptr ? streamed->from_backlog : catching_up;
      // What happened before we came says how full the heap is, but nothing of the present rates.
      if (watch_) add_gc_event(*watch_, event, heap, is_past ? now - kLongAgoSeconds : now);
      add_gc_event(errors_, event, is_past ? tick_time_of(event.stamp, facts) : now);
    }
    if (watch_ && heap.collector.is_concurrent() && facts.jvm_stats)
      add_counters(*watch_, facts, figures, heap);
    if (facts.output) add_output(*facts.output, facts);

    GcSymptoms symptoms = watch_ && has_source ? watch_->symptoms(now) : GcSymptoms{};
    errors_.add(levels_of(figures, symptoms), now);
    figures.gc_symptoms.new_errors = errors_.confirm(now);
    errors_.describe(symptoms, now);
    if (has_source || symptoms.out_of_memory) figures.gc_symptoms.now = symptoms;
  }

  // Those of ZGC and Shenandoah show more than their pauses do.
  void add_counters(GcWatch& watch, const Facts& facts, const Figures& figures, const HeapShape& heap) {
    const JvmStats& stats = *facts.jvm_stats;
    const double now = to_seconds(facts.now);
    if (figures.heap.used) watch.add_heap_reading(*figures.heap.used, heap, now);
    if (!log_gives_collections(facts, figures))
      watch.add_cycle_reading(stats.current_cause, figures.heap.used, heap, now);
    if (!stats.current_cause.empty()) errors_.add_collection(stats.current_cause, now);
    if (!stats.last_cause.empty() && stats.cycle_ended_at)
      errors_.add_collection(stats.last_cause, tick_time_of({.time = stats.cycle_ended_at}, facts));
  }

  void add_output(const OutputReading& output, const Facts& facts) {
    for (const OutOfMemory& error : output.backlog) {
      if (error.end_time) {
        errors_.add(error, tick_time_of({.time = error.end_time}, facts));
      } else {
        errors_.add_undated(error, tick_time_of({.time = output.backlog_written_at}, facts));
      }
    }
    for (const OutOfMemory& error : output.errors) errors_.add(error, to_seconds(facts.now));
  }

  void follow_log(const std::vector<GcEvent>& events, const GcLogBatch& log, GcSymptomFigures& figures) {
    std::size_t pauses = 0;
    const auto take_moment = [&](const GcWatch& watch) {
      figures.along_log.push_back({stamp_, max_heap_, watch.symptoms(latest_), pauses});
      figures.along_log.back().symptoms.is_timed = stamp_.uptime || stamp_.time;
      errors_.describe(figures.along_log.back().symptoms, latest_);
    };
    for (const GcEvent& event : events) {
      const std::optional<Seconds> moment = event.moment();
      const auto* streamed = event.as<StreamedPause>();
      // Events are logged a little out of order. More than that is another JVM, or a clock that was set back.
      if (!watch_ || event.run != run_ || (moment && moment->count() < latest_ - GcWatch::kWindowSeconds)) {
        if (watch_) take_moment(*watch_);
        run_ = event.run;
        moment_taken_at_ = latest_ = moment.value_or(Seconds{}).count();
        const bool from_jvm_start = event.stamp.uptime && latest_ < GcWatch::kWindowSeconds;
        const Seconds length = streamed != nullptr && moment ? streamed->pause.duration : Seconds{};
        watch_.emplace(from_jvm_start ? 0 : latest_ - length.count());
        errors_ = {};
      }
      if (moment) latest_ = std::max(latest_, moment->count());
      stamp_ = event.stamp;
      const GcLogInfo& info = log.info_of(event.run);
      max_heap_ = info.max_heap_bytes;
      add_gc_event(*watch_, event, {info.collector, max_heap_}, latest_);

      errors_.look_with({.collector = info.collector,
                         .collections = info.collector != GcKind::kEpsilon,
                         .explicit_gc = false});
      add_gc_event(errors_, event, latest_);
      if (event.as<OutOfMemory>() != nullptr)
        errors_.add(MemoryLevels{.heap_is_full = watch_->symptoms(latest_).full_heap.has_value()}, latest_);
      const std::vector<ConfirmedError> confirmed = errors_.confirm(latest_);
      figures.new_errors.insert(figures.new_errors.end(), confirmed.begin(), confirmed.end());

      if (streamed != nullptr) ++pauses;
      const bool is_grave =
          !confirmed.empty() || (streamed != nullptr && streamed->pause.kind == PauseKind::kFull);
      if (is_grave || latest_ - moment_taken_at_ >= kSecondsBetweenMoments) {
        take_moment(*watch_);
        moment_taken_at_ = latest_;
      }
    }
    if (!watch_) return;
    take_moment(*watch_);
    figures.now = figures.along_log.back().symptoms;
  }

  std::optional<GcWatch> watch_;
  OutOfMemoryWatch errors_;
  std::optional<double> last_tick_;
  bool in_backlog_ = false;

  double latest_ = 0;
  std::uint32_t run_ = 0;
  LogMoment stamp_;
  std::optional<double> max_heap_;
  double moment_taken_at_ = 0;
};

}  // namespace

Plugin gc_symptoms_step() {
  return {.name = "gc_symptoms",
          .sources = {&Facts::gc_log, &Facts::jvm_stats, &Facts::output, &Facts::options},
          .needs = {&Figures::pause_stream, &Figures::heap, &Figures::jvm, &Figures::resources},
          .gives = {&Figures::gc_symptoms},
          .make = make_collector<GcSymptomsStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
