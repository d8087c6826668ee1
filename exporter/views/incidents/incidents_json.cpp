#include "exporter/views/incidents/incidents_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <tuple>

#include "base/format.h"
#include "base/text.h"
#include "exporter/discovery/target_choice.h"

namespace jvmpulse {
namespace {

// A finding, or else the exit of `life`.
struct ListedIncident {
  const RecordedLife* life = nullptr;
  const Incident* finding = nullptr;
  bool follows_trouble = false;  // of an exit: a warning, or worse, held until then

  double opened() const { return finding != nullptr ? finding->opened : life->exit->time; }
  Severity severity() const {
    if (finding != nullptr) return finding->severity;
    if (is_failure(life->exit->reason)) return Severity::kCritical;
    const bool is_suspect =
        life->exit->reason == ExitReason::kUnknown && (follows_trouble || !life->exit->was_seen);
    return is_suspect || life->exit->reason == ExitReason::kKilled ? Severity::kWarning : Severity::kInfo;
  }
};

ListedIncident listed_exit_of(const RecordedLife& life, const std::vector<Incident>& findings) {
  const auto held_until_then = [&](const Incident& finding) {
    return finding.end == IncidentEnd::kExit && finding.severity != Severity::kInfo &&
           finding.life == life.id;
  };
  return {.life = &life, .follows_trouble = std::ranges::any_of(findings, held_until_then)};
}

StatusJson moment_or_null(std::optional<double> time) { return time ? json_moment(*time) : StatusJson(); }
StatusJson bound_or_null(std::optional<Seconds> time) {
  return time ? json_moment(time->count()) : StatusJson();
}

// Each kind is named after the route that has the same JSON.
StatusJson attachment_head_json(const Attachment& attachment) {
  constexpr std::array<const char*, kAttachmentKindCount> kRoutes{"threads", "profile", "memory"};
  return {{"id", attachment.id},
          {"kind", kRoutes.at(static_cast<std::size_t>(attachment.kind))},
          {"time", json_moment(attachment.taken)}};
}

std::string description_of_life(const RecordedLife& life) {
  const TargetLabels& labels = life.labels;
  return joined({joined({labels.pod_namespace, labels.pod, labels.container}, "/"),
                 life.pid ? fmt::format("pid {}", *life.pid) : "", joined({life.vm, life.version}, " "),
                 life.gc});
}

// When the next JVM of its name started. That may be before the exit was noticed.
std::optional<double> restart_after(const RecordedLife& ended, const std::vector<RecordedLife>& lives) {
  std::optional<double> first;
  for (const RecordedLife& life : lives) {
    if (life.target != ended.target || life.first_seen <= ended.first_seen) continue;
    const double started = life.started.value_or(life.first_seen);
    first = std::min(started, first.value_or(started));
  }
  return first;
}

StatusJson recorded_finding_json(const Incident& finding) {
  return {{"id", finding.id},
          {"kind", "finding"},
          {"target", finding.target},
          {"life", finding.life},
          {"name", finding.finding},
          {"title", finding.title},
          {"subject", json_text(finding.subject)},
          {"evidence", finding.evidence},
          {"first_evidence", finding.first_evidence},
          {"remedy", json_text(finding.remedy)},
          {"opened", json_moment(finding.opened)},
          {"closed", moment_or_null(finding.closed)},
          {"last_seen", json_moment(finding.last_seen)},
          {"end", json_text(finding.closed ? name_of(finding.end) : "")},
          {"episodes", finding.episodes},
          {"attachments", json_array_of(finding.attachments, attachment_head_json)}};
}

StatusJson recorded_exit_json(const RecordedLife& life, const std::vector<RecordedLife>& lives) {
  const RecordedExit& exit = *life.exit;
  return {{"id", life.id},
          {"kind", "exit"},
          {"target", life.target},
          {"life", life.id},
          {"name", name_of(exit.reason)},
          {"title", title_of(exit.reason)},
          {"subject", nullptr},
          {"evidence", exit.evidence},
          {"remedy", nullptr},
          {"opened", json_moment(exit.time)},
          {"closed", json_moment(exit.time)},
          {"last_seen", json_moment(life.last_seen)},
          {"seen", exit.was_seen},
          {"restarted", moment_or_null(restart_after(life, lives))},
          {"attachments", json_array_of(exit.attachments, attachment_head_json)}};
}

StatusJson listed_incident_json(ListedIncident one, const std::vector<RecordedLife>& lives) {
  const RecordedLife unknown;
  if (one.life == nullptr) {
    const auto found = std::ranges::find(lives, one.finding->life, &RecordedLife::id);
    one.life = found != lives.end() ? &*found : &unknown;
  }
  StatusJson json =
      one.finding != nullptr ? recorded_finding_json(*one.finding) : recorded_exit_json(*one.life, lives);
  json["severity"] = name_of(one.severity());
  json["service"] = json_text(one.life->labels.service);
  json["pid"] = one.life->pid ? StatusJson(*one.life->pid) : StatusJson();
  json["description"] = description_of_life(*one.life);
  json["started"] = moment_or_null(one.life->started);
  return json;
}

// A job that ends every minute must not push out what went wrong. Returns a note, or nothing.
std::string keep_newest_incidents(std::vector<ListedIncident>& listed, std::size_t limit) {
  const bool has_too_many = listed.size() > limit;
  if (has_too_many) {
    std::ranges::stable_sort(listed, {}, [](const ListedIncident& one) {
      return std::tuple(one.severity() == Severity::kInfo, -one.opened());
    });
    listed.resize(limit);
  }
  std::ranges::stable_sort(listed, std::greater(), &ListedIncident::opened);
  if (!has_too_many) return "";
  return fmt::format(
      "Only {} are listed: the newest, and warnings before the rest. Name a JVM, or a shorter time.", limit);
}

// A time when jvmpulse was down must not read as a quiet one.
std::string note_on_gaps(std::vector<RecordGap> gaps, const RecordQuery& range) {
  std::erase_if(gaps,
                [&](const RecordGap& gap) { return gap.until < range.since || gap.since > range.until; });
  if (gaps.empty()) return "";
  const RecordGap longest =
      std::ranges::max(gaps, {}, [](const RecordGap& gap) { return gap.until - gap.since; });
  return fmt::format("Nothing is recorded from {} to {} UTC, between two runs of jvmpulse{}.",
                     date_text(longest.since), date_text(longest.until),
                     gaps.size() > 1 ? ", nor in " + counted(gaps.size() - 1, "shorter gap") : "");
}

}  // namespace

std::vector<std::string> recorded_names(const RecordReader& record, const std::string& wanted) {
  std::vector<TargetIdentity> identities;
  for (const RecordedLife& life : record.lives({}))
    identities.push_back({.name = life.target, .pid = life.pid, .labels = life.labels});
  std::set<std::string> names;
  try {
    for (const TargetIdentity* identity : targets_named(identities, wanted)) names.insert(identity->name);
    return {names.begin(), names.end()};
  } catch (const TargetChoiceError&) {
    // It may be older than the lives that were read.
    if (!record.lives({.target = wanted, .limit = 1}).empty()) return {wanted};
  }
  constexpr std::size_t kMostListed = 20;
  std::vector<std::string> newest;
  for (const TargetIdentity& identity : identities) {
    if (names.insert(identity.name).second && newest.size() < kMostListed) newest.push_back(identity.name);
  }
  if (names.size() > kMostListed) newest.push_back(fmt::format("and {} more", names.size() - kMostListed));
  throw TargetChoiceError(fmt::format("no JVM in the record has the {} {}; it has {}",
                                      parse_integer<int>(wanted) ? "pid" : "name", printable(wanted),
                                      newest.empty() ? "none yet" : joined(newest)),
                          false);
}

StatusJson incidents_json(const RecordReader& record, const IncidentQuery& query, Seconds now) {
  RecordQuery within{.since = query.range.since.value_or(Seconds{}).count()};
  if (query.range.until) within.until = query.range.until->count();
  std::vector<RecordedLife> lives;
  std::vector<Incident> findings;
  for (const std::string& name :
       query.target.empty() ? std::vector<std::string>(1) : recorded_names(record, query.target)) {
    within.target = name;
    // Also those after the range, since an exit names its restart.
    std::ranges::move(record.lives({.target = name, .since = within.since}), std::back_inserter(lives));
    std::ranges::move(record.incidents(within), std::back_inserter(findings));
  }
  const RecordExtent extent = record.extent();
  // What a server left open when it died is not known to have held since.
  std::erase_if(findings, [&](const Incident& finding) {
    return !extent.is_live && !finding.closed && extent.newest < within.since;
  });
  std::vector<ListedIncident> listed;
  for (const RecordedLife& life : lives) {
    // One that was not seen came at some time after the life was.
    if (life.exit && life.exit->time >= within.since &&
        (life.exit->was_seen ? life.exit->time : life.last_seen) <= within.until)
      listed.push_back(listed_exit_of(life, findings));
  }
  for (const Incident& finding : findings) listed.push_back({.finding = &finding});
  StatusJson notes = StatusJson::array();
  if (const std::string note = keep_newest_incidents(listed, query.limit); !note.empty())
    notes.push_back(note);

  if (const std::string note = note_on_gaps(extent.gaps, within); !note.empty()) notes.push_back(note);
  return {{"time", json_moment(now.count())},
          {"since", bound_or_null(query.range.since)},
          {"until", bound_or_null(query.range.until)},
          {"record",
           {{"oldest", moment_or_null(extent.oldest)},
            {"newest", moment_or_null(extent.newest)},
            {"live", extent.is_live}}},
          {"notes", std::move(notes)},
          {"incidents", json_array_of(listed, [&](const ListedIncident& one) {
             return listed_incident_json(one, lives);
           })}};
}

std::optional<std::string> incident_json(const RecordReader& record, const std::string& id) {
  if (id.empty()) return std::nullopt;
  const std::vector<Incident> findings = record.incidents({.incident = id});
  const std::vector<RecordedLife> own = record.lives({.life = findings.empty() ? id : findings.front().life});
  if (findings.empty() && (own.empty() || !own.front().exit)) return std::nullopt;
  StatusJson json =
      findings.empty()
          ? listed_incident_json(listed_exit_of(own.front(), record.incidents({.life = id})),
                                 record.lives({.target = own.front().target, .since = own.front().last_seen}))
          : listed_incident_json({.finding = &findings.front()}, own);
  json["live"] = record.extent().is_live;
  const StatusJson attachments = json.at("attachments");
  json.erase("attachments");
  // As trees, the attachments would take ten times the memory of their text.
  const auto left_open = [](const StatusJson& object) {
    std::string text = serialize_status(object);
    text.pop_back();
    return text;
  };
  std::string text = left_open(json) + R"(,"attachments":[)";
  for (const StatusJson& attachment : attachments) {
    const std::string data = record.attachment(attachment.at("id").get<std::string>()).value_or("");
    if (!StatusJson::accept(data)) continue;
    text += (text.ends_with('[') ? "" : ",") + left_open(attachment) + R"(,"data":)";
    text.reserve(text.size() + data.size() + sizeof "}]}\n");
    text.append(trim(data)).append("}");
  }
  text += "]}\n";
  return text;
}

}  // namespace jvmpulse
