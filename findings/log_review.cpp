#include "findings/log_review.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace jvmpulse {
namespace {

std::optional<double> paused_share_of(const GcSymptoms& symptoms) {
  // The first pauses of a JVM take much of its short life so far.
  constexpr double kShortestWindowSeconds = 3;
  if (symptoms.window_seconds < kShortestWindowSeconds) return std::nullopt;
  return std::min(1.0, symptoms.paused_seconds / symptoms.window_seconds);
}

// The time for which the collector held the application back.
double seconds_lost(const GcSymptoms& symptoms) {
  return symptoms.paused_seconds + symptoms.stalls.seconds + symptoms.paced_seconds;
}

bool is_before(const LogMoment& one, const LogMoment& other) {
  return std::tie(one.run, one.uptime, one.time) < std::tie(other.run, other.uptime, other.time);
}

void set_to_moment(Figures& then, const StampedSymptoms& moment, std::optional<double> paused_share) {
  then.gc_symptoms.now = moment.symptoms;
  then.heap.max = moment.max_heap;
  then.pause_burden.reset();
  if (paused_share) then.pause_burden = {.paused = *paused_share};
}

}  // namespace

void LogReview::update(Figures& figures) {
  const auto rows = all_rules();
  const Facts unread;
  Figures then{.jvm = figures.jvm};
  std::size_t pauses_taken = 0;
  for (const StampedSymptoms& moment : figures.gc_symptoms.along_log) {
    for (; figures.pause_stream && pauses_taken < moment.pauses; ++pauses_taken)
      recent_pauses_.add(figures.pause_stream->pauses[pauses_taken].pause);
    set_to_moment(then, moment, paused_share_of(moment.symptoms));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row].timing == Timing::kAlongLog) note(row, rows[row].judge(unread, then).diagnosis, moment);
    }
    recent_pauses_.forget_those_before_the_window();
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].timing == Timing::kAlongLog) continue;
    note(row, rows[row].judge(unread, figures).diagnosis, figures.gc_symptoms.along_log.back());
  }
  for (const auto& [row, record] : records_) {
    figures.past_findings.push_back(at_its_worst(rows[row], record, then));
    if (record.past.holds_at_end) figures.findings.push_back(rows[row].finding_of(record.newest, {}));
  }
  std::ranges::stable_sort(figures.past_findings, {},
                           [](const PastFinding& past) { return past.finding.severity; });
}

void LogReview::note(std::size_t row, std::optional<Diagnosis> diagnosis, const StampedSymptoms& moment) {
  if (!diagnosis) {
    if (const auto known = records_.find(row); known != records_.end())
      known->second.past.holds_at_end = false;
    return;
  }
  const Rule& rule = all_rules()[row];
  const bool is_first = !records_.contains(row);
  Record& record = records_[row];
  PastFinding& past = record.past;
  if (is_first) past.first = moment.stamp;
  const bool goes_on = std::exchange(past.holds_at_end, true);
  if (!goes_on) ++past.stretches;
  if ((!goes_on || past.last.run != moment.stamp.run) && past.times.size() < PastFinding::kMostTimes)
    past.times.push_back({.first = moment.stamp});
  past.last = past.times.back().last = moment.stamp;
  record.evidence_changed |= !is_first && diagnosis->evidence != record.newest.evidence;
  record.newest = std::move(*diagnosis);

  const bool is_along_log = rule.timing == Timing::kAlongLog;
  if (is_along_log) record.worst_stretch.add(recent_pauses_);
  const Severity severity = record.newest.severity.value_or(rule.severity);
  const bool costs_less =
      is_along_log && seconds_lost(moment.symptoms) < seconds_lost(record.worst_moment.symptoms);
  if (!is_first && (severity > past.finding.severity || (severity == past.finding.severity && costs_less)))
    return;
  record.worst_moment = moment;
  past.finding = rule.finding_of(record.newest, {});
}

// Evidence that tells the share of pauses gets that of the worst stretch.
PastFinding LogReview::at_its_worst(const Rule& rule, const Record& record, Figures& then) {
  constexpr double kLeastShareOfNote = 0.05;
  PastFinding past = record.past;
  if (rule.timing != Timing::kAlongLog) return past;
  if (record.evidence_changed) past.worst = {record.worst_moment.stamp, record.worst_moment.stamp};
  const std::optional<PausedStretch> stretch = record.worst_stretch.result();
  if (!stretch || stretch->share() < kLeastShareOfNote) return past;
  const auto diagnosis_with = [&](std::optional<double> paused_share) {
    set_to_moment(then, record.worst_moment, paused_share);
    return rule.judge(Facts(), then).diagnosis;
  };
  const std::optional<Diagnosis> with_share = diagnosis_with(stretch->share());
  const std::optional<Diagnosis> without = diagnosis_with(std::nullopt);
  if (!with_share || (without && without->evidence == with_share->evidence)) return past;
  past.finding = rule.finding_of(*with_share, {});
  past.worst = stretch->stamps();
  past.worst_length = Seconds(stretch->length());
  if (without) return past;
  // Pauses are seen only once they have ended, but a finding that rests on them held from their start.
  const auto held = std::ranges::find_if(
      past.times, [&](const LogStretch& time) { return !is_before(time.last, past.worst->last); });
  if (held != past.times.end() && is_before(past.worst->first, held->first)) held->first = past.worst->first;
  past.first = past.times.front().first;
  return past;
}

}  // namespace jvmpulse
