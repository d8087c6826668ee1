#include "collectors/gc/symptoms/out_of_memory_watch.h"

#include <algorithm>
#include <utility>

#include "collectors/gc/symptoms/gc_trigger.h"
#include "sources/jvm/hsperfdata/pause_inference.h"

namespace jvmpulse {
namespace {

// Between a sign and the text, in either order: each source has a delay of its own.
constexpr double kSecondsBetweenSignAndText = 10;
constexpr double kNearLimitShare = 0.9;
constexpr double kDirectMemoryFullShare = 0.95;
constexpr int kAttemptsThatProveAnError = 3;
constexpr int kMostWaiting = 64;

void move_up(double& time, double at) { time = std::max(time, at); }

bool is_unknown_cause(std::string_view cause) {
  return cause.empty() || cause == PauseInference::kUnknownCause;
}

// CMS's counters put its full collections in with its marking.
bool may_be_full(const GcPause& pause, GcKind collector) {
  return pause.kind == PauseKind::kFull || pause.kind == PauseKind::kDegenerated ||
         (pause.kind == PauseKind::kOther && collector == GcKind::kCms && !pause.cause.starts_with("CMS"));
}

}  // namespace

void OutOfMemoryWatch::Shortfall::add_level(std::optional<double> share, double full_share, double at) {
  if (!share) return;
  is_full = *share >= full_share;
  if (is_full) return;
  had_room_at = at;
  attempts = 0;
}

void OutOfMemoryWatch::Shortfall::add_attempt(double at) {
  constexpr double kLongestGapSeconds = 60;
  if (at - attempted_at < 0.9) return;
  if (is_full) attempts = at - attempted_at <= kLongestGapSeconds ? attempts + 1 : 1;
  attempted_at = at;
}

void OutOfMemoryWatch::add(const GcPause& pause, double count, double at) {
  add_collection(pause.cause, at);
  if (!may_be_full(pause, sight_.collector)) return;
  const GcTrigger trigger = trigger_of(pause.cause, sight_.collector);
  if (trigger == GcTrigger::kExplicit || trigger == GcTrigger::kTool || trigger == GcTrigger::kMetaspace ||
      pause.cause.starts_with("G1 Periodic")) {
    return;
  }
  move_up(heap_.possible, at);
  const bool is_unknown = is_unknown_cause(pause.cause);
  if (is_unknown) {
    move_up(metaspace_.possible, at);
    move_up(direct_.possible, at);
  }
  // The last resort is a second full collection at once, which also clears soft references.
  const double gap = at - pause.duration.count() - std::exchange(forced_full_at_, at);
  const bool is_last_resort = count > 1 || gap < 1;
  if (is_last_resort && !sight_.collector.is_concurrent()) move_up(last_resort_at_, at);
  // These collectors never collect in full while they have room.
  const bool is_never_routine = sight_.collector == GcKind::kG1 || sight_.collector.is_concurrent();
  if (is_last_resort || (is_never_routine && !is_unknown)) move_up(heap_.clear, at);
}

void OutOfMemoryWatch::add_collection(std::string_view cause, double at) {
  move_up(collected_at_, at);
  const GcTrigger trigger = trigger_of(cause, sight_.collector);
  if (trigger == GcTrigger::kStall) {
    move_up(heap_.clear, at);
  } else if (trigger == GcTrigger::kExplicit) {
    move_up(direct_.clear, at);
    direct_shortfall_.add_attempt(at);
  } else if (cause == "Metadata GC Threshold") {  // which is also passed whenever the metaspace grows
    move_up(metaspace_.possible, at);
  } else if (trigger == GcTrigger::kMetaspace) {
    move_up(metaspace_.clear, at);
    metaspace_shortfall_.add_attempt(at);
  }
}

void OutOfMemoryWatch::add(const MemoryLevels& levels, double at) {
  if (levels.heap_is_full) move_up(heap_.clear, at);
  if (sight_.collector.is_concurrent() && levels.heap >= kNearLimitShare) move_up(heap_.possible, at);
  if (levels.metaspace >= kNearLimitShare) move_up(metaspace_.clear, at);
  if (levels.direct_memory >= kNearLimitShare) move_up(direct_.clear, at);
  if (levels.threads >= kNearLimitShare) move_up(threads_.clear, at);
  metaspace_shortfall_.add_level(levels.metaspace, kNearLimitShare, at);
  direct_shortfall_.add_level(levels.direct_memory, kDirectMemoryFullShare, at);
  threads_share_ = levels.threads;
}

void OutOfMemoryWatch::add(const OutOfMemory& error, double at) {
  waiting_.push_back({.printed = {error, at}});
}

void OutOfMemoryWatch::add_undated(const OutOfMemory& error, double at) {
  waiting_.push_back({.printed = {error, at}, .is_dated = false});
}

std::vector<ConfirmedError> OutOfMemoryWatch::confirm(double now) {
  std::vector<ConfirmedError> confirmed;
  std::erase_if(waiting_, [&](const Waiting& waiting) {
    if (now - waiting.since.value_or(now) > window()) return true;
    const std::optional<double> at = time_if_confirmed(waiting);
    if (!at) return false;
    confirmed.push_back({waiting.printed.error, *at});
    if (!newest_ || newest_->at <= *at) newest_ = confirmed.back();
    return true;
  });
  // A log without a clock lets none expire.
  if (std::ssize(waiting_) > kMostWaiting) waiting_.erase(waiting_.begin(), waiting_.end() - kMostWaiting);
  for (Waiting& waiting : waiting_) waiting.since = waiting.since.value_or(now);
  return confirmed;
}

std::optional<double> OutOfMemoryWatch::time_if_confirmed(const Waiting& waiting) const {
  const auto& [error, at] = waiting.printed;
  if (error.form >= least_form_without_sign(error, at)) return at;
  if (error.kind == OutOfMemoryKind::kOther) return std::nullopt;
  const Signs& signs = error.kind == OutOfMemoryKind::kMetaspace      ? metaspace_
                       : error.kind == OutOfMemoryKind::kDirectMemory ? direct_
                       : error.kind == OutOfMemoryKind::kThreads      ? threads_
                                                                      : heap_;
  const double sign = error.form == ErrorForm::kQuoted ? signs.clear : std::max(signs.clear, signs.possible);
  if (waiting.is_dated) return sign >= at - window() ? std::optional(at) : std::nullopt;
  return sign > kNever ? std::optional(std::min(at, sign)) : std::nullopt;
}

ErrorForm OutOfMemoryWatch::least_form_without_sign(const OutOfMemory& error, double at) const {
  // These have no sign, and a stack trace may be another process's.
  if (error.kind == OutOfMemoryKind::kOther) return ErrorForm::kUncaught;
  if (error.is_subclass) return ErrorForm::kStackTrace;
  if (error.kind == OutOfMemoryKind::kThreads)
    return threads_share_ ? ErrorForm::kLogged : ErrorForm::kStackTrace;
  if (error.kind == OutOfMemoryKind::kDirectMemory && !(sight_.collections && sight_.explicit_gc))
    return ErrorForm::kStackTrace;
  const bool may_have_missed_sign = !sight_.collections || (!sight_.causes && collected_at_ >= at - window());
  return may_have_missed_sign ? ErrorForm::kUncaught : ErrorForm::kLogged;
}

void OutOfMemoryWatch::describe(GcSymptoms& symptoms, double now) const {
  const auto proves_error = [&](const Shortfall& shortfall) {
    return shortfall.attempts >= kAttemptsThatProveAnError &&
           now - shortfall.attempted_at <= kStandsForSeconds;
  };
  if (newest_ && now - newest_->at <= kStandsForSeconds) {
    symptoms.out_of_memory = newest_->error.kind;
  } else if (proves_error(direct_shortfall_) || proves_error(metaspace_shortfall_)) {
    symptoms.out_of_memory =
        proves_error(direct_shortfall_) ? OutOfMemoryKind::kDirectMemory : OutOfMemoryKind::kMetaspace;
    symptoms.out_of_memory_is_inferred = true;
  } else if (!sight_.output) {
    symptoms.suspected_out_of_memory = suspect(now);
  }
}

std::optional<OutOfMemoryKind> OutOfMemoryWatch::suspect(double now) const {
  constexpr double kThreadsFullShare = 0.99;
  // The collection may be seen a reading before the level.
  const auto was_in_vain = [&](const Shortfall& shortfall) {
    return shortfall.is_full && shortfall.attempted_at >= shortfall.had_room_at - window() &&
           now - shortfall.attempted_at <= kStandsForSeconds;
  };
  const bool hides_attempts = !sight_.collections || !sight_.explicit_gc;
  if (was_in_vain(direct_shortfall_) || (direct_shortfall_.is_full && hides_attempts))
    return OutOfMemoryKind::kDirectMemory;
  if (was_in_vain(metaspace_shortfall_)) return OutOfMemoryKind::kMetaspace;
  if (threads_share_ >= kThreadsFullShare) return OutOfMemoryKind::kThreads;
  if (now - last_resort_at_ <= kStandsForSeconds) return OutOfMemoryKind::kHeap;
  return std::nullopt;
}

double OutOfMemoryWatch::window() const { return kSecondsBetweenSignAndText + sight_.tick_seconds; }

}  // namespace jvmpulse
