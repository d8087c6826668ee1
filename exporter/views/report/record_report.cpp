#include "exporter/views/report/record_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "base/format.h"
#include "exporter/views/report/chart_plan.h"
#include "exporter/views/report/coverage.h"
#include "exporter/views/status/json_values.h"
#include "exporter/views/status/page.h"
#include "exporter/views/status/view_json.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostReportedJvms = 200;
constexpr std::size_t kMostStretchesOfReportedJvm = 100;
constexpr std::size_t kMostReportedAttachments = 300;
constexpr std::size_t kMostAttachedBytes = std::size_t{12} << 20;

// All the processes that had one name.
struct ReportedJvm {
  std::string name;
  std::vector<RecordedLife> lives;  // newest first
  double from = 0;                  // when it was watched, within the report's range
  double to = 0;
};

// The gravest first. Among equals an exit comes before a finding, and a newer one before an older.
std::vector<const StatusJson*> incidents_by_gravity(const StatusJson& incidents) {
  std::vector<const StatusJson*> sorted;
  sorted.reserve(incidents.size());
  for (const StatusJson& incident : incidents) sorted.push_back(&incident);
  std::ranges::stable_sort(sorted, {}, [](const StatusJson* incident) {
    const StatusJson& severity = incident->at("severity");
    return std::tuple(severity != "critical", severity != "warning", incident->at("kind") != "exit");
  });
  return sorted;
}

std::map<std::string, ReportedJvm> watched_jvms(const RecordReader& record, const IncidentQuery& query,
                                                double from, double to) {
  std::map<std::string, ReportedJvm> jvms;
  const std::vector<std::string> names =
      query.target.empty() ? std::vector{std::string()} : recorded_names(record, query.target);
  for (const std::string& name : names) {
    for (RecordedLife& life : record.lives({.target = name, .since = from, .until = to})) {
      ReportedJvm& jvm = jvms.try_emplace(life.target, ReportedJvm{life.target, {}, to, from}).first->second;
      jvm.from = std::min(jvm.from, std::max(from, life.first_seen));
      jvm.to = std::max(jvm.to, std::min(to, life.exit      ? life.exit->time
                                             : life.is_over ? life.last_seen
                                                            : to));
      jvm.lives.push_back(std::move(life));
    }
  }
  return jvms;
}

// Those with the gravest incidents first, and then the rest by name.
std::vector<const ReportedJvm*> jvms_by_gravity(const std::map<std::string, ReportedJvm>& jvms,
                                                const std::vector<const StatusJson*>& incidents) {
  std::vector<const ReportedJvm*> sorted;
  std::set<std::string> taken;
  const auto take = [&](const std::string& name) {
    const auto jvm = jvms.find(name);
    if (jvm != jvms.end() && sorted.size() < kMostReportedJvms && taken.insert(name).second)
      sorted.push_back(&jvm->second);
  };
  for (const StatusJson* incident : incidents) take(incident->at("target").get<std::string>());
  for (const auto& entry : jvms) take(entry.first);
  return sorted;
}

StatusJson stretches_json(std::vector<TimeStretch> stretches) {
  return json_array_of(
      joined_stretches(std::move(stretches), kMostStretchesOfReportedJvm), [](const TimeStretch& stretch) {
        return StatusJson{{"from", json_moment(stretch.from)}, {"to", json_moment(stretch.to)}};
      });
}

// `history` is that of its whole time.
StatusJson reported_jvm_json(const ReportedJvm& jvm, const RecordedHistory& history) {
  std::vector<TimeStretch> lives;
  std::vector<TimeStretch> unsampled;
  for (const RecordedLife& life : jvm.lives) {
    const double ended = life.exit ? life.exit->time : life.is_over ? life.last_seen : jvm.to;
    const TimeStretch ran{std::max(life.first_seen, jvm.from), std::min(ended, jvm.to)};
    lives.push_back(ran);
    for (const TimeStretch& part : unsampled_parts(ran, history)) {
      // The last minutes of one that runs may not be on disk yet.
      constexpr double kUnsavedSeconds = 600;
      const bool is_unsaved = !life.is_over && part.to == ran.to &&
                              part.from > life.last_seen - kUnsavedSeconds && part.to >= life.last_seen;
      if (!is_unsaved) unsampled.push_back(part);
    }
  }
  const RecordedLife& newest = jvm.lives.front();
  const TargetLabels& labels = newest.labels;
  return {{"name", jvm.name},
          {"description",
           joined({labels.pod.empty() ? "" : "pod " + joined({labels.pod_namespace, labels.pod}, "/"),
                   joined({newest.vm, newest.version}, " "), newest.gc,
                   jvm.lives.size() > 1 ? fmt::format("{} processes", jvm.lives.size()) : ""})},
          {"from", json_moment(jvm.from)},
          {"to", json_moment(jvm.to)},
          {"lives", stretches_json(std::move(lives))},
          {"unsampled", stretches_json(std::move(unsampled))}};
}

// `json` has no '<', so nothing in it can end the element.
void append_data(std::string& html, std::string_view part, std::string_view json) {
  html.append(R"(<script type="application/json" class=")").append(part).append(R"(">)");
  html.append(json).append("</script>\n");
}

RecordedHistory history_of_piece(const RecordReader& record, const std::string& name,
                                 const ChartPiece& piece) {
  return record.history({.target = name, .since = piece.from, .until = piece.to}, piece.most_steps);
}

// A pause is kept under the time of its end, which may be long after the report's.
void add_pause_across_the_end(RecordedHistory& history, const RecordReader& record, const ReportedJvm& jvm) {
  constexpr double kLongestPauseSeconds = 1800;
  if (jvm.to >= jvm.lives.front().last_seen) return;
  const double last = history.pauses.empty() ? jvm.to : std::max(jvm.to, history.pauses.back().at);
  const ChartPiece after{jvm.to, jvm.to + kLongestPauseSeconds, 900};
  for (const RecordedHistory::Pauses& pause : history_of_piece(record, jvm.name, after).pauses) {
    if (pause.at > last && pause.at - pause.seconds < jvm.to) history.pauses.push_back(pause);
  }
}

// Returns the JSON of the JVMs.
StatusJson append_histories(std::string& html, const RecordReader& record,
                            const std::vector<const ReportedJvm*>& jvms,
                            const std::vector<const StatusJson*>& incidents) {
  ChartPlan plan(jvms.size());
  std::map<std::string, std::size_t> numbers;
  for (const ReportedJvm* jvm : jvms) numbers[jvm->name] = plan.add_jvm(jvm->from, jvm->to);
  for (const StatusJson* incident : incidents) {
    const auto number = numbers.find(incident->at("target").get<std::string>());
    if (number == numbers.end()) continue;
    const StatusJson& closed = incident->at("closed");
    plan.add_incident(number->second, incident->at("opened").get<double>(),
                      closed.is_null() ? jvms[number->second]->to : closed.get<double>());
  }
  StatusJson described = StatusJson::array();
  for (const ReportedJvm* jvm : jvms) {
    StatusJson pieces = StatusJson::array();
    for (const ChartPiece& piece : plan.pieces_of(numbers[jvm->name])) {
      RecordedHistory history = history_of_piece(record, jvm->name, piece);
      if (pieces.empty()) {
        add_pause_across_the_end(history, record, *jvm);
        described.push_back(reported_jvm_json(*jvm, history));
      }
      pieces.push_back(recorded_history_json(history));
      pieces.back().update({{"from", json_moment(piece.from)}, {"to", json_moment(piece.to)}});
    }
    append_data(html, "history", serialize_status(pieces));
  }
  return described;
}

// Each incident's newest of each kind come before any of the older ones.
std::vector<std::string> attachments_by_gravity(const std::vector<const StatusJson*>& incidents) {
  std::vector<std::string> ids;
  std::set<std::string> taken;
  for (const bool takes_older : {false, true}) {
    for (const StatusJson* incident : incidents) {
      const StatusJson& attachments = incident->at("attachments");
      std::set<std::string> kinds;
      for (auto one = attachments.rbegin(); one != attachments.rend(); ++one) {
        auto id = one->at("id").get<std::string>();
        const bool is_newest = kinds.insert(one->at("kind").get<std::string>()).second;
        if ((is_newest || takes_older) && taken.insert(id).second) ids.push_back(std::move(id));
      }
    }
  }
  ids.resize(std::min(ids.size(), kMostReportedAttachments));
  return ids;
}

// Returns the ids of those that it appended, in their order. Their text is passed on unparsed, for speed.
std::vector<std::string> append_attachments(std::string& html, const RecordReader& record,
                                            const std::vector<const StatusJson*>& incidents) {
  std::vector<std::string> appended;
  std::size_t room = kMostAttachedBytes;
  std::size_t bytes_read = 0;
  for (std::string& id : attachments_by_gravity(incidents)) {
    if (bytes_read > 3 * kMostAttachedBytes) break;
    const std::string json = fit_for_script(record.attachment(id).value_or(""));
    bytes_read += json.size();
    if (json.empty() || json.size() > room) continue;
    room -= json.size();
    append_data(html, "attachment", json);
    appended.push_back(std::move(id));
  }
  return appended;
}

}  // namespace

std::string record_report_html(const RecordReader& record, const IncidentQuery& query, Seconds now) {
  StatusJson report = incidents_json(record, query, now);
  const RecordExtent extent = record.extent();
  const double newest = extent.is_live ? now.count() : extent.newest.value_or(now.count());
  const double from = std::max(query.range.since.value_or(Seconds{}).count(), extent.oldest.value_or(newest));
  const double to = std::min(query.range.until.value_or(Seconds::max()).count(), newest);

  const std::vector<const StatusJson*> incidents = incidents_by_gravity(report.at("incidents"));
  const auto watched =
      from <= to ? watched_jvms(record, query, from, to) : std::map<std::string, ReportedJvm>();
  const std::vector<const ReportedJvm*> jvms = jvms_by_gravity(watched, incidents);
  std::string html;
  html.reserve(2 * kMostAttachedBytes);  // untouched pages cost nothing, and growing would copy it all
  html += record_page_html();
  StatusJson described = append_histories(html, record, jvms, incidents);
  const std::vector<std::string> attached = append_attachments(html, record, incidents);

  // Last, so that the page can tell a file that was cut off.
  report["attached"] = attached;
  report["watched_jvms"] = watched.size();
  report["jvms"] = std::move(described);
  report["behind"] = views_behind_json();
  append_data(html, "whole", serialize_status(report));
  return html;
}

}  // namespace jvmpulse
