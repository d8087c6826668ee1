#include "findings/log_review.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

void LogReview::update(Figures& figures) {
  // The first pauses of a JVM take much of its short life so far.
  constexpr double kShortestWindowSeconds = 3;
  const auto rows = all_rules();
  const Facts unread;
  Figures then{.jvm = figures.jvm};
  for (const auto& [stamp, max_heap, symptoms, pauses] : figures.gc_symptoms.along_log) {
    then.gc_symptoms.now = symptoms;
    then.heap.max = max_heap;
    then.pause_burden.reset();
    if (symptoms.window_seconds >= kShortestWindowSeconds) {
      then.pause_burden = {.paused = std::min(1.0, symptoms.paused_seconds / symptoms.window_seconds)};
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row].timing == Timing::kAlongLog) note(row, rows[row].judge(unread, then).diagnosis, stamp);
    }
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].timing == Timing::kAlongLog) continue;
    note(row, rows[row].judge(unread, figures).diagnosis, figures.gc_symptoms.along_log.back().stamp);
  }
  for (const auto& [row, record] : records_) {
    figures.past_findings.push_back(record.past);
    if (!record.past.holds_at_end) continue;
    figures.findings.push_back(rows[row].finding_of(record.newest, {}));
  }
  std::ranges::stable_sort(figures.past_findings, {},
                           [](const PastFinding& past) { return past.finding.severity; });
}

void LogReview::note(std::size_t row, std::optional<Diagnosis> diagnosis, const LogMoment& stamp) {
  if (!diagnosis) {
    if (const auto known = records_.find(row); known != records_.end())
      known->second.past.holds_at_end = false;
    return;
  }
  Record& record = records_[row];
  PastFinding& past = record.past;
  if (!std::exchange(past.holds_at_end, true)) {
    if (past.stretches++ == 0) past.first = stamp;
    record.moments = 0;
  }
  past.last = stamp;
  record.newest = std::move(*diagnosis);
  if (++record.moments < record.most_moments) return;
  record.most_moments = record.moments;
  past.finding = all_rules()[row].finding_of(record.newest, {});
}

}  // namespace jvmpulse
