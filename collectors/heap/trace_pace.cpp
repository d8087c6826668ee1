#include "collectors/heap/trace_pace.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {
namespace {

constexpr double kNoTraceNeeded = std::numeric_limits<double>::max();
constexpr double kLongestRestOfTraces = 3600;

double doubled_rest(double first, int times, double longest) {
  return std::min(longest, std::ldexp(first, std::min(times, 20)));
}

// A forecast is checked about four times in the span that it rests on.
double rest_for_forecast(double window_seconds) { return std::max(10.0, window_seconds / 4); }

double rest_for_resources(const Figures& figures) {
  double rest = kNoTraceNeeded;
  for (const Resource resource : {Resource::kMetaspace, Resource::kClassSpace, Resource::kDirectMemory}) {
    const ResourceOutlook* outlook = figures.resources.find(resource);
    if (outlook != nullptr && outlook->exhaustion)
      rest = std::min(rest, rest_for_forecast(outlook->exhaustion->window_seconds));
  }
  return rest;
}

bool lacks_memory(const Figures& figures) {
  const auto& symptoms = figures.gc_symptoms.now;
  return symptoms && (symptoms->full_heap ||
                      (symptoms->out_of_memory && symptoms->out_of_memory != OutOfMemoryKind::kThreads));
}

// A tool or a job may be over in seconds, and any program's heap grows as it starts.
bool has_just_begun(const Facts& facts, const Figures& figures) {
  constexpr Nanos kFirstSeconds = std::chrono::seconds(10);
  constexpr double kShareThatCannotWait = 0.3;
  const HeapOutlookFigures& heap = figures.heap_outlook;
  const bool fills_fast = heap.limit && heap.after_collection > kShareThatCannotWait * *heap.limit;
  return facts.target.uptime_at(facts.now).value_or(kFirstSeconds) < kFirstSeconds && !fills_fast;
}

}  // namespace

void TracePace::Alarm::note_trace() {
  if (traces_) ++*traces_;
}

double TracePace::Alarm::rest() const {
  if (!traces_) return kNoTraceNeeded;
  return is_new() ? 0 : doubled_rest(6, *traces_, kLongestRestOfTraces);
}

bool TracePace::is_due(const Facts& facts, const Figures& figures) {
  const double now = to_seconds(facts.now);
  if (!watched_since_) watched_since_ = ticked_at_ = now;
  credit_ = std::min(kMostCredit, credit_ + (now - ticked_at_) / std::max(60.0, 200 * cost_));
  ticked_at_ = now;
  signs_.observe(figures, now);
  full_heap_.set(lacks_memory(figures));
  native_growth_.set(figures.native.wants_traces);
  is_soon_due_ = false;
  if (awaits_answer(facts, now)) return false;

  // The last chance to name what has filled the heap is taken at any price.
  const bool is_last_chance = full_heap_.is_new() && failures_ < 3;
  if (!is_last_chance && (credit_ < 1 || has_just_begun(facts, figures))) return false;
  const double for_cause = std::min(
      {full_heap_.rest(), native_growth_.rest(), rest_for_heap(figures), rest_for_resources(figures)});
  constexpr double kSoon = 30;
  is_soon_due_ = for_cause < kSoon;
  // All JVMs' traces wait in one queue. Where that is long, routine ones leave it to the others.
  constexpr double kShortWait = 5;
  const double rest =
      std::min(for_cause, std::max(routine_rest(facts, figures, now), 30 * (waited_ - kShortWait)));
  // Until a rise is proved or refuted, each second counts.
  const double least_rest = std::max(2.0, (figures.leaks.leak ? 9 : 4) * cost_);
  if (rest >= kNoTraceNeeded || (traced_at_ && now - *traced_at_ < std::max(rest, least_rest))) return false;
  if (asked_at_) ++failures_;
  asked_at_ = now;
  asked_for_cause_ = now - traced_at_.value_or(now) >= for_cause;
  credit_ = std::max(0.0, credit_ - 1);
  return true;
}

bool TracePace::is_overdue(const Facts& facts) const {
  constexpr double kUsualWait = 15;
  return asked_at_ && asked_for_cause_ && facts.heap_trace && to_seconds(facts.now) - *asked_at_ > kUsualWait;
}

// A failure is not told from the one before it, so the time since the request stands for both.
bool TracePace::awaits_answer(const Facts& facts, double now) const {
  constexpr double kLongestWait = 600;  // a failure may have taken 3 s of CPU
  if (!asked_at_) return false;
  if (facts.heap_trace) return now - *asked_at_ < kLongestWait;
  const bool passes = describe(facts.heap_trace.problem().reason).availability == Availability::kWarmingUp;
  return now - *asked_at_ < (passes ? doubled_rest(std::max(2.0, 9 * cost_), failures_, kLongestWait)
                                    : doubled_rest(60, failures_, kLongestRestOfTraces));
}

double TracePace::rest_for_heap(const Figures& figures) const {
  constexpr double kTimeToSecondLook = 5;
  constexpr double kShareTakenBetweenTraces = 0.06;
  const HeapOutlookFigures& heap = figures.heap_outlook;
  const LeakFigures& leaks = figures.leaks;
  if (!heap.limit) return kNoTraceNeeded;
  if (leaks.leak) {
    return std::min({kShareTakenBetweenTraces * *heap.limit / leaks.leak->bytes_per_second,
                     rest_for_forecast(leaks.leak->window_seconds), kLongestRestOfTraces});
  }
  // Where no trace finds what is reachable, one is needed only to compare the classes with.
  if (signs_.has_sign() && (reachable_ || !traced_at_)) return 0;
  double rest = kNoTraceNeeded;
  if (needs_second_look_) rest = kTimeToSecondLook;
  if (heap.counted_growth_window) rest = std::min(rest, rest_for_forecast(*heap.counted_growth_window));
  if (leaks.traced && leaks.traced->fastest_rise > 0) {
    const double time_of_a_step =
        step_of_growth(leaks.traced->bytes, *heap.limit) / leaks.traced->fastest_rise;
    if (time_of_a_step < kLongestRestOfTraces) rest = std::min(rest, time_of_a_step);
  }
  return rest;
}

double TracePace::routine_rest(const Facts& facts, const Figures& figures, double now) const {
  // Long enough for `top --once` and `check` to be over.
  constexpr double kLeastWatch = 10;
  constexpr Nanos kLeastUptime = std::chrono::minutes(1);
  // JVMs that are found together get their first traces one by one.
  const double turn = 3.0 * static_cast<double>(facts.target.id % 100);
  if (now - *watched_since_ < kLeastWatch + turn) return kNoTraceNeeded;
  // With neither counters nor a log, traces are all that can show a leak.
  // G1's counters show no use only until its first region is full.
  const bool has_counters = figures.heap.used || (facts.jvm_stats && facts.jvm_stats->gc == GcKind::kG1);
  const bool is_blind = !has_counters && !figures.heap_outlook.after_collection;
  const bool is_settled = facts.target.uptime_at(facts.now).value_or(kLeastUptime) >= kLeastUptime;
  if (signs_.may_hide_growth() || (is_blind && is_settled && figures.heap.max))
    return doubled_rest(5, traces_, std::max(600.0, 2000 * cost_));
  const bool has_news =
      traced_at_ ? signs_.has_collected() : figures.heap_outlook.after_collection.has_value();
  if (has_news && is_settled) return kLongestRestOfTraces;
  return kNoTraceNeeded;
}

void TracePace::note_trace(const HeapTrace& trace, const Facts& facts, const Figures& figures) {
  const double now = to_seconds(facts.now);
  const auto reachable = trace.reachable ? std::optional(trace.reachable->bytes) : std::nullopt;
  const auto gained = reachable && reachable_ ? std::optional(*reachable - *reachable_) : std::nullopt;
  // The next collection may be long in coming, and a second trace gives the pace of the growth.
  needs_second_look_ = reachable && signs_.has_sign() && signs_.comes_in_lumps() && gained.value_or(1) > 0;
  signs_.note_trace(figures, now, gained);
  full_heap_.note_trace();
  native_growth_.note_trace();
  traced_at_ = now;
  reachable_ = reachable;
  cost_ = to_seconds(trace.cost);
  ++traces_;
  waited_ = asked_at_ ? now - *asked_at_ : 0;
  asked_at_.reset();
  failures_ = 0;
}

}  // namespace jvmpulse
