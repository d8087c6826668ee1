#include <algorithm>
#include <tuple>
#include <variant>

#include "collectors/gc/symptoms/gc_watch.h"
#include "collectors/gc/symptoms/symptom_steps.h"

namespace jvmpulse {
namespace {

// Of a log's time, between two moments that the rules are asked about.
constexpr double kSecondsBetweenMoments = 5;

struct GcEvent {
  std::uint32_t run = 0;
  LogMoment stamp;
  std::variant<const StreamedPause*, const GcCycle*, const GcStall*, const OutOfMemory*> what;

  std::optional<Seconds> moment() const { return stamp.uptime ? stamp.uptime : stamp.time; }
  const StreamedPause* pause() const { return what.index() == 0 ? std::get<0>(what) : nullptr; }
};

std::vector<GcEvent> gc_events_in_order(const PauseStream& stream, const Result<GcLogBatch>& log) {
  std::vector<GcEvent> events;
  events.reserve(stream.pauses.size());
  const auto append = [&](const auto& stamped, const auto* what) {
    events.push_back({stamped.run, {stamped.end_uptime, stamped.end_time}, what});
  };
  for (const StreamedPause& streamed : stream.pauses) append(streamed.pause, &streamed);
  if (!log) return events;
  const auto merge = [&](const auto& more) {
    const auto merged = std::ssize(events);
    for (const auto& event : more) append(event, &event);
    std::ranges::inplace_merge(events, events.begin() + merged, {},
                               [](const GcEvent& event) { return std::tuple(event.run, event.moment()); });
  };
  merge(log->cycles);
  merge(log->stalls);
  merge(log->out_of_memory);
  return events;
}

void add_gc_event(GcWatch& watch, const GcEvent& event, const HeapShape& heap, double at) {
  if (const StreamedPause* streamed = event.pause()) {
    watch.add(streamed->pause, static_cast<double>(streamed->count), heap, at);
  } else if (const auto* cycle = std::get_if<const GcCycle*>(&event.what)) {
    watch.add(**cycle, heap, at);
  } else if (const auto* stall = std::get_if<const GcStall*>(&event.what)) {
    watch.add(**stall, at);
  } else {
    watch.add(*std::get<const OutOfMemory*>(event.what), at);
  }
}

class GcSymptomsStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    static const PauseStream kNoPauses;
    const auto events =
        gc_events_in_order(figures.pause_stream ? *figures.pause_stream : kNoPauses, facts.gc_log);
    if (facts.gc_log && facts.now == Nanos{}) {  // a replay has no clock of its own
      follow_log(events, *facts.gc_log, figures.gc_symptoms);
    } else if (figures.pause_stream || facts.jvm_stats) {
      follow_live(events, facts, figures);
    }
    return State::ok();
  }

 private:
  void follow_live(const std::vector<GcEvent>& events, const Facts& facts, Figures& figures) {
    const double now = to_seconds(facts.now);
    const HeapShape heap{figures.jvm.gc, figures.heap.max, figures.heap.old_max};
    const bool is_first = !watch_;
    if (is_first) watch_.emplace(now);
    const bool catching_up = is_first || in_backlog_;
    in_backlog_ = figures.pause_stream && !figures.pause_stream->caught_up;
    for (const GcEvent& event : events) {
      // What happened before we came says how full the heap is, but nothing of the present rates.
      const bool is_past = event.pause() ? event.pause()->from_backlog : catching_up;
      add_gc_event(*watch_, event, heap, is_past ? now - 2 * GcWatch::kRecurrenceWindowSeconds : now);
    }
    const bool log_tells =
        facts.gc_log && figures.pause_stream && figures.pause_stream->source != PauseSource::kCounters;
    if (heap.collector.is_concurrent() && facts.jvm_stats && figures.heap.used) {
      watch_->add_heap_reading(*figures.heap.used, log_tells ? "" : facts.jvm_stats->current_cause, heap,
                               now);
    }
    figures.gc_symptoms.now = watch_->symptoms(now);
  }

  void follow_log(const std::vector<GcEvent>& events, const GcLogBatch& log, GcSymptomFigures& symptoms) {
    const auto take_moment = [&] {
      symptoms.along_log.push_back({stamp_, max_heap_, watch_->symptoms(latest_)});
      moment_taken_at_ = latest_;
    };
    for (const GcEvent& event : events) {
      const std::optional<Seconds> moment = event.moment();
      // Events are logged a little out of order. More than that is another JVM, or a clock that was set back.
      if (!watch_ || event.run != run_ || (moment && moment->count() < latest_ - GcWatch::kWindowSeconds)) {
        if (watch_) take_moment();
        run_ = event.run;
        moment_taken_at_ = latest_ = moment.value_or(Seconds{}).count();
        const bool from_jvm_start = event.stamp.uptime && latest_ < GcWatch::kWindowSeconds;
        watch_.emplace(from_jvm_start ? 0 : latest_);
      }
      if (moment) latest_ = std::max(latest_, moment->count());
      stamp_ = event.stamp;
      const GcLogInfo& info = log.info_of(event.run);
      max_heap_ = info.max_heap_bytes;
      add_gc_event(*watch_, event, {info.collector, max_heap_}, latest_);
      const bool is_grave = std::holds_alternative<const OutOfMemory*>(event.what) ||
                            (event.pause() && event.pause()->pause.kind == PauseKind::kFull);
      if (is_grave || latest_ - moment_taken_at_ >= kSecondsBetweenMoments) take_moment();
    }
    if (!watch_) return;
    symptoms.along_log.push_back({stamp_, max_heap_, watch_->symptoms(latest_)});
    symptoms.now = symptoms.along_log.back().symptoms;
  }

  std::optional<GcWatch> watch_;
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
          .sources = {&Facts::gc_log, &Facts::jvm_stats},
          .needs = {&Figures::pause_stream, &Figures::heap, &Figures::jvm},
          .gives = {&Figures::gc_symptoms},
          .make = make_collector<GcSymptomsStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
