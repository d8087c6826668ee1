#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "collectors/gc/gc_pause_collector.h"
#include "collectors/gc/gc_timeline.h"
#include "collectors/gc/log_audit.h"
#include "collectors/gc/safepoint_check.h"

namespace jvmpulse {
namespace {

std::optional<Problem> why_log_hides_pauses(const GcLogBatch& log) {
  const GcLogInfo& info = log.info;
  if (info.hides_pauses)
    return Problem{Reason::kTooLittleLogDetail, "ZGC logs its pauses only with gc+phases", log.detail_remedy};
  if (info.format == GcLogFormat::kUnknown) return Problem{.reason = Reason::kFirstSample};
  if (info.format == GcLogFormat::kOpenJ9Tgc) return Problem{Reason::kNotRead, "-Xtgc logs no pauses"};
  return std::nullopt;
}

// Whether the JVM started so lately that no earlier run of jvmpulse can have exported much of it.
bool has_just_started(const Facts& facts) {
  constexpr Seconds kJustNow{5};
  return facts.jvm_stats && facts.jvm_stats->started_at &&
         facts.wall_time - *facts.jvm_stats->started_at < kJustNow;
}

class PauseStreamStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    const bool has_counters = facts.jvm_stats && facts.jvm_stats->pauses;
    if (!facts.gc_log && !has_counters) {
      figures.pause_stream = why_no_source(facts);
      return figures.pause_stream.problem();
    }
    PauseStream stream;
    if (facts.gc_log) {
      stream.collector = facts.gc_log->info.collector;
      stream.lagging = facts.gc_log->bytes_behind > 0;
      stream.blind = why_log_hides_pauses(*facts.gc_log);
      if (!stream.blind && !std::exchange(log_tells_pauses_, true)) from_log_ = true;
    }
    const bool backlog_ends = in_backlog_ && (!facts.gc_log || facts.gc_log->caught_up);
    if (has_counters) expect_counted(facts, stream);
    const std::span<const GcPause> logged = logged_pauses(facts);
    audit_ ? pass_audited(facts, logged, backlog_ends, stream)
           : pass_logged(facts, logged, backlog_ends, stream);

    in_backlog_ = in_backlog_ && !backlog_ends;
    stream.caught_up = !in_backlog_;
    stream.backlog_is_partial = backlog_is_partial_;
    stream.before_backlog = before_backlog_;
    if (facts.gc_log) on_stdout_ = facts.gc_log->on_stdout;
    stream.source = audit_ && !from_log_ ? PauseSource::kCounters
                    : on_stdout_         ? PauseSource::kStdout
                                         : PauseSource::kLog;
    const double idle = seconds_idle(facts, stream);
    stream.short_time_ratio = timeline_.short_ratio(idle);
    stream.long_time_ratio = timeline_.long_ratio(idle);
    stream.largest_capacity = largest_capacity_;
    figures.pause_stream = std::move(stream);
    return State::ok();
  }

 private:
  Problem why_no_source(const Facts& facts) const {
    const Problem& log = facts.gc_log.problem();
    if (!facts.jvm_stats) return audit_ && !log_tells_pauses_ ? facts.jvm_stats.problem() : log;
    if (log.reason != Reason::kNoGcLog) return log;
    return {Reason::kCountersLackPauses, std::string(facts.jvm_stats->gc.name()), log.remedy};
  }

  std::span<const GcPause> logged_pauses(const Facts& facts) {
    if (!facts.gc_log) return {};
    const GcLogBatch& log = *facts.gc_log;
    if (!log.on_stdout || !facts.jvm_stats) return log.pauses;
    checked_ = safepoints_.filter(log.pauses, *facts.jvm_stats, log.bytes_behind > 0, facts.now);
    return checked_;
  }

  // Since the newest pause ended; 0 where the next may have begun.
  double seconds_idle(const Facts& facts, const PauseStream& stream) {
    if (!stream.pauses.empty()) {
      const StreamedPause& newest = stream.pauses.back();
      const auto date = date_of(newest.pause, facts.target);
      const bool is_old = newest.from_backlog && date && facts.now != Nanos{};
      newest_pause_at_ =
          to_seconds(facts.now) - (is_old ? std::max(0.0, to_seconds(facts.wall_time) - date->count()) : 0);
    }
    const bool may_be_in_pause = stream.lagging || (facts.jvm_stats && facts.jvm_stats->in_pause_for);
    return may_be_in_pause ? 0 : to_seconds(facts.now) - newest_pause_at_;
  }

  void expect_counted(const Facts& facts, PauseStream& stream) {
    const JvmStats& stats = *facts.jvm_stats;
    if (stats.gc.is_known()) stream.collector = stats.gc;
    stream.blind.reset();
    const bool is_first = !audit_;
    if (is_first) {
      audit_.emplace(stats.gc);
      may_add_history_ = has_just_started(facts);
    }
    // Counters that come late tell nothing new of the past.
    if (!is_first || !has_streamed_) audit_->expect(*stats.pauses, facts.now);
  }

  void pass_logged(const Facts& facts, std::span<const GcPause> logged, bool backlog_ends,
                   PauseStream& stream) {
    const GcLogBatch& log = *facts.gc_log;
    stream.pauses.reserve(logged.size());
    for (const GcPause& pause : logged) {
      if (in_backlog_ && (!has_streamed_ || pause.follows_restart)) saw_jvm_start_ = pause.first_since_start;
      add({.pause = pause}, stream);
    }
    stream.missing_from_log = log.losses.missing_pauses;
    if (backlog_ends)
      backlog_is_partial_ = facts.subject != nullptr && has_streamed_ && !saw_jvm_start_ && !log.is_whole;
  }

  void pass_audited(const Facts& facts, std::span<const GcPause> logged, bool backlog_ends,
                    PauseStream& stream) {
    std::vector<LogAudit::Entry> entries;
    for (const GcPause& pause : logged) audit_->take_logged(pause, facts.now, entries);
    if (backlog_ends) {
      settle_history(facts.now, entries);
    } else if (!in_backlog_ && !stream.lagging) {
      const bool may_be_logged = log_tells_pauses_ || (facts.gc_log && !facts.gc_log->info.hides_pauses);
      audit_->give_up(may_be_logged ? facts.now - LogAudit::kPatience : facts.now, entries);
      if (facts.jvm_stats) audit_->forget_unmatched(facts.now - 2 * LogAudit::kPatience);
    }
    for (LogAudit::Entry& entry : entries) {
      if (!in_backlog_) from_log_ = entry.is_logged;
      if (!in_backlog_ && !entry.is_logged && log_tells_pauses_)
        stream.missing_from_log += entry.counted.count;
      add({.pause = std::move(entry.counted.pause),
           .count = entry.counted.count,
           .is_logged = entry.is_logged},
          stream);
    }
  }

  // The counters alone give the totals that an earlier run of jvmpulse gave. Added to a part of a log they
  // would not, since they tell fewer kinds apart and time pauses a little differently.
  void settle_history(Nanos now, std::vector<LogAudit::Entry>& entries) {
    std::vector<LogAudit::Entry> unlogged;
    audit_->give_up(now, unlogged);
    audit_->forget_unmatched_history();
    std::uint64_t count = 0;
    for (const LogAudit::Entry& entry : unlogged) count += entry.counted.count;
    // One may simply not have reached the log yet.
    backlog_is_partial_ = log_tells_pauses_ && count > 1 && !may_add_history_;
    if (backlog_is_partial_) {
      before_backlog_ = count;
    } else {
      entries.insert(entries.end(), unlogged.begin(), unlogged.end());
    }
  }

  void add(StreamedPause streamed, PauseStream& stream) {
    GcPause& pause = streamed.pause;
    streamed.from_backlog = in_backlog_;
    has_streamed_ = true;
    // What the counters fill in may be older than the log's newest line, and must not look like a restart.
    const bool is_out_of_order = !streamed.is_logged && pause.end_uptime < newest_uptime_;
    if (!is_out_of_order && !(in_backlog_ && streamed.count > 1)) {
      streamed.step = timeline_.step(pause, stream.collector);
      streamed.time_ratio = timeline_.ratios().long_ratio();
      newest_uptime_ = pause.end_uptime;
    }
    if (pause.follows_restart) largest_capacity_.reset();
    if (pause.heap) largest_capacity_ = std::max(largest_capacity_, pause.heap->capacity);
    stream.pauses.push_back(std::move(streamed));
  }

  GcTimeline timeline_;
  SafepointCheck safepoints_;
  std::vector<GcPause> checked_;
  std::optional<std::int64_t> largest_capacity_;
  double newest_pause_at_ = 0;
  std::optional<LogAudit> audit_;  // once the counters have told of pauses
  std::optional<Seconds> newest_uptime_;
  bool log_tells_pauses_ = false;
  bool from_log_ = false;  // the newest pause
  bool on_stdout_ = false;
  bool has_streamed_ = false;

  bool in_backlog_ = true;
  bool saw_jvm_start_ = false;
  bool may_add_history_ = false;
  bool backlog_is_partial_ = false;
  std::uint64_t before_backlog_ = 0;
};

}  // namespace

Plugin pause_stream_step() {
  return {.name = "pause_stream",
          .sources = {&Facts::jvm_stats, &Facts::gc_log},
          .gives = {&Figures::pause_stream},
          .make = make_collector<PauseStreamStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
