#include "exporter/record/incident_tracker.h"

#include <fmt/format.h>

#include <algorithm>

#include "findings/steady_finding.h"

namespace jvmpulse {
namespace {

// For a finding whose saved state was dropped.
constexpr Nanos kResumedIncidentAwaitedFor = std::chrono::seconds(60);
// A finding that has come back so often, each time within so long, is flapping.
constexpr int kQuickReturnsOfFlapping = 10;
constexpr Nanos kQuickReturn = std::chrono::minutes(10);

}  // namespace

Incident closed_incident(Incident incident, IncidentEnd end, double time) {
  incident.closed = std::max(time, incident.last_seen);
  incident.end = end;
  if (const Rule* rule = find_rule(incident.finding); rule != nullptr && end == IncidentEnd::kExit)
    incident.remedy = rule->advice;
  return incident;
}

void IncidentTracker::resume(const Incident& open) {
  tracks_[open.finding] = {.incident = open, .severity = open.severity, .is_awaited = true};
}

void IncidentTracker::open(const RecordedLife& life, const Finding& finding, Nanos now) {
  const auto [entry, is_first] = tracks_.try_emplace(std::string(finding.name));
  Track& track = entry->second;
  track.quick_returns = !is_first && now - track.closed_at < kQuickReturn ? track.quick_returns + 1 : 0;
  if (track.quick_returns >= kQuickReturnsOfFlapping) {
    track.incident.closed.reset();
    ++track.incident.episodes;
    return;
  }
  track.incident = {.id = record_id_of(fmt::format("{} {} {}", life.id, finding.name, now.count())),
                    .life = life.id,
                    .finding = entry->first,
                    .title = std::string(finding.title),
                    .severity = finding.severity,
                    .first_evidence = finding.evidence,
                    .opened = life.last_seen};
}

IncidentTracker::News IncidentTracker::follow(const RecordedLife& life, const std::vector<Finding>& findings,
                                              Nanos now, RecordRows& rows) {
  if (!first_followed_) first_followed_ = now;
  News news;
  for (const Finding& finding : findings) {
    const auto known = tracks_.find(finding.name);
    const bool opens = known == tracks_.end() || known->second.incident.closed;
    if (opens) open(life, finding, now);
    Track& track = tracks_.find(finding.name)->second;
    Incident& incident = track.incident;
    const bool has_new_subject = !finding.subject.empty() && finding.subject != incident.subject;
    const bool is_news = opens || has_new_subject || finding.severity < incident.severity;
    news.has_any = news.has_any || is_news;
    if (is_news && incident.episodes == 1)
      news.worst = std::min(finding.severity, news.worst.value_or(finding.severity));
    track.is_awaited = false;
    track.severity = finding.severity;
    incident.target = life.target;
    incident.last_seen = std::max(life.last_seen, incident.opened);
    if (has_new_subject) incident.subject = finding.subject;
    if (finding.severity > incident.severity) continue;
    incident.severity = finding.severity;
    incident.evidence = finding.evidence;
    incident.remedy = finding.remedy;
  }
  for (auto& [name, track] : tracks_) {
    if (track.incident.closed || std::ranges::find(findings, name, &Finding::name) != findings.end())
      continue;
    if (track.is_awaited && now - *first_followed_ < kResumedIncidentAwaitedFor) continue;
    track.incident = track.is_awaited
                         ? closed_incident(track.incident, IncidentEnd::kUnwatched, 0)
                         : closed_incident(track.incident, IncidentEnd::kCleared, life.last_seen);
    track.closed_at = now;
    rows.put(track.incident);
    news.has_any = true;
  }
  return news;
}

void IncidentTracker::close_all(IncidentEnd end, double time, RecordRows& rows) {
  for (const auto& [name, track] : tracks_) {
    if (!track.incident.closed) rows.put(closed_incident(track.incident, end, time));
  }
  tracks_.clear();
}

void IncidentTracker::put_open(RecordRows& rows) const {
  for (const auto& [name, track] : tracks_) {
    if (!track.incident.closed) rows.put(track.incident);
  }
}

std::optional<Severity> IncidentTracker::worst_open() const {
  std::optional<Severity> worst;
  for (const auto& [name, track] : tracks_) {
    if (!track.incident.closed) worst = std::min(track.severity, worst.value_or(track.severity));
  }
  return worst;
}

}  // namespace jvmpulse
