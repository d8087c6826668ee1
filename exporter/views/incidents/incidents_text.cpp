#include "exporter/views/incidents/incidents_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <span>
#include <sstream>
#include <tuple>
#include <utility>
#include <vector>

#include "base/format.h"
#include "exporter/views/check/text_writer.h"
#include "exporter/views/incidents/attachment_text.h"
#include "exporter/views/text/typed_time.h"

namespace jvmpulse {
namespace {

constexpr const char* kIncidentDay = "%a %Y-%m-%d";
constexpr const char* kIncidentMoment = "%a %Y-%m-%d %H:%M:%S";
constexpr const char* kIncidentMomentWithZone = "%a %Y-%m-%d %H:%M:%S %Z";
constexpr std::size_t kMostRoutineExitsInFull = 2;
constexpr std::string_view kUnderIncident = "            ";

// Oldest first.
using LifeStory = std::vector<const StatusJson*>;

// Empty for null.
std::string words_at(const StatusJson& json, const char* key) {
  return json.at(key).is_null() ? "" : json.at(key).get<std::string>();
}

std::optional<Seconds> time_at(const StatusJson& json, const char* key) {
  return json.at(key).is_null() ? std::nullopt : std::optional(Seconds(json.at(key).get<double>()));
}

Seconds opening_of(const StatusJson& incident) { return Seconds(incident.at("opened").get<double>()); }
Seconds last_sight_of(const StatusJson& incident) { return Seconds(incident.at("last_seen").get<double>()); }
bool is_exit_entry(const StatusJson& incident) { return incident.at("kind") == "exit"; }

// With its day, unless that is the day of `near`.
std::string clock_beside(Seconds time, Seconds near) {
  const bool is_same_day = local_time_text(time, kIncidentDay) == local_time_text(near, kIncidentDay);
  return local_time_text(time, is_same_day ? "%H:%M:%S" : kIncidentMoment);
}

std::string course_of_finding(const StatusJson& finding, bool is_live) {
  const Seconds opened = opening_of(finding);
  const Seconds last = time_at(finding, "closed").value_or(last_sight_of(finding));
  const std::string length = rough_duration_text((last - opened).count());
  const std::string end = words_at(finding, "end");
  const int episodes = finding.at("episodes").get<int>();
  const std::string held =
      episodes > 1 ? fmt::format("It came {} times in {}", episodes, length) : "It held for " + length;
  if (end == "exit") return held + ", until the exit.";
  if (end == "cleared") return fmt::format("{}, and cleared at {}.", held, clock_beside(last, opened));
  if (end.empty() && is_live) return "It still holds.";
  return fmt::format("{}, and still did at {}, when the JVM was last seen.", held,
                     clock_beside(last, opened));
}

std::string course_of_exit(const StatusJson& exit) {
  const Seconds time = opening_of(exit);
  const std::optional<Seconds> started = time_at(exit, "started");
  const std::optional<Seconds> restarted = time_at(exit, "restarted");
  std::vector<std::string> sentences;
  if (!exit.at("seen").get<bool>()) {
    sentences.push_back(fmt::format("It was last seen at {}.", clock_beside(last_sight_of(exit), time)));
  } else if (started) {
    sentences.push_back(fmt::format("It had run for {}.", rough_duration_text((time - *started).count())));
  }
  // An exit is noticed up to a tick late, and a start is known only to the second.
  if (restarted && std::chrono::abs(*restarted - time) < std::chrono::seconds(2)) {
    sentences.emplace_back("The next JVM of this name started at once.");
  } else if (restarted) {
    sentences.push_back(
        fmt::format("The next JVM of this name started at {}.", clock_beside(*restarted, time)));
  }
  return joined(sentences, " ");
}

std::string kept_with(const StatusJson& incident) {
  const auto if_kept = [&](const char* kind, const char* words) -> std::string {
    const StatusJson& all = incident.at("attachments");
    return std::any_of(all.begin(), all.end(), [&](const StatusJson& one) { return one.at("kind") == kind; })
               ? words
               : "";
  };
  return joined({if_kept("threads", "stacks"), if_kept("profile", "profile"), if_kept("memory", "memory")});
}

void write_incident_field(std::string_view label, const std::string& text, const TextWriter& out) {
  if (!text.empty()) out.line(fmt::format("{}{}", kUnderIncident, label), text);
}

void write_incident_entry(const StatusJson& incident, bool is_live, const TextWriter& out) {
  const bool is_exit = is_exit_entry(incident);
  out.line(local_time_text(opening_of(incident), "  %H:%M:%S  "),
           fmt::format("{}: {} ({})", is_exit ? "exit" : words_at(incident, "severity"),
                       words_at(incident, "title"), words_at(incident, "name")));
  write_incident_field("Look at: ", words_at(incident, "subject"), out);
  write_incident_field("", words_at(incident, "evidence"), out);
  write_incident_field("", is_exit ? course_of_exit(incident) : course_of_finding(incident, is_live), out);
  write_incident_field("Fix: ", words_at(incident, "remedy"), out);
}

std::string heading_of_life(const StatusJson& incident) {
  const std::string description = words_at(incident, "description");
  return words_at(incident, "target") + (description.empty() ? "" : " (" + description + ')');
}

void write_life_story(const LifeStory& story, bool is_live, const TextWriter& out) {
  out.line();
  out.line(heading_of_life(*story.back()));
  std::string day;
  for (const StatusJson* incident : story) {
    const std::string its_day = local_time_text(opening_of(*incident), kIncidentDay);
    if (incident != story.front()) out.line();
    if (std::exchange(day, its_day) != its_day) out.line("  ", day);
    write_incident_entry(*incident, is_live, out);
    if (const std::string kept = kept_with(*incident); !kept.empty())
      write_incident_field("Kept: ", fmt::format("{}; see --id={}", kept, words_at(*incident, "id")), out);
  }
}

std::vector<LifeStory> life_stories(const StatusJson& incidents) {
  std::map<std::string, LifeStory> by_life;
  for (const StatusJson& incident : incidents) by_life[words_at(incident, "life")].push_back(&incident);
  std::vector<LifeStory> stories;
  for (auto& [life, story] : by_life) {
    std::ranges::stable_sort(
        story, {}, [](const StatusJson* one) { return std::pair(is_exit_entry(*one), opening_of(*one)); });
    stories.push_back(std::move(story));
  }
  std::ranges::stable_sort(stories, {}, [](const LifeStory& story) { return opening_of(*story.back()); });
  return stories;
}

// Takes out the lives in which nothing happened but a quiet end, where a name has many: a job, or a tool.
void summarize_routine_exits(std::vector<LifeStory>& stories, const TextWriter& out) {
  const auto kind_of = [](const LifeStory& story) {
    const StatusJson& first = *story.front();
    const bool is_routine =
        is_exit_entry(first) && first.at("severity") == "info" && first.at("seen").get<bool>();
    return is_routine ? std::optional(std::pair(words_at(first, "target"), words_at(first, "title")))
                      : std::nullopt;
  };
  std::map<std::pair<std::string, std::string>, LifeStory> routine;
  for (const LifeStory& story : stories) {
    if (const auto kind = kind_of(story)) routine[*kind].push_back(story.front());
  }
  std::erase_if(routine, [](const auto& entry) { return entry.second.size() <= kMostRoutineExitsInFull; });
  std::erase_if(stories,
                [&](const LifeStory& story) { return kind_of(story) && routine.contains(*kind_of(story)); });
  if (!routine.empty()) out.line();
  for (const auto& [kind, exits] : routine) {
    out.line(fmt::format("{}: {}, {} times; the last at {}.", kind.first, kind.second, exits.size(),
                         local_time_text(opening_of(*exits.back()), kIncidentMoment)));
  }
}

// What an exit followed, or else the worst: among equals one that names something, and then the first.
const StatusJson* main_finding_of(const LifeStory& story) {
  const bool has_exit = is_exit_entry(*story.back());
  LifeStory findings(story.begin(), story.end() - (has_exit ? 1 : 0));
  std::erase_if(findings, [](const StatusJson* one) { return one->at("severity") == "info"; });
  const auto main = std::ranges::min_element(findings, {}, [&](const StatusJson* one) {
    return std::tuple(has_exit && one->at("end") != "exit", one->at("severity") != "critical",
                      one->at("subject").is_null());
  });
  return main == findings.end() ? nullptr : *main;
}

// One line for each of the latest JVMs that had trouble. It comes last, since a terminal shows the end.
void write_incident_digest(const std::vector<LifeStory>& stories, const TextWriter& out) {
  constexpr std::size_t kMostLines = 10;
  std::vector<std::pair<Seconds, std::string>> lines;
  for (const LifeStory& story : stories) {
    const StatusJson& last = *story.back();
    const StatusJson* finding = main_finding_of(story);
    if (finding == nullptr && last.at("severity") == "info") continue;
    const std::string subject = finding != nullptr ? words_at(*finding, "subject") : "";
    std::string text = finding != nullptr
                           ? words_at(*finding, "title") + (subject.empty() ? "." : " (" + subject + ").")
                           : "";
    const Seconds time = opening_of(finding != nullptr ? *finding : last);
    if (is_exit_entry(last))
      text = joined(
          {text, fmt::format("{}, at {}.", words_at(last, "title"), clock_beside(opening_of(last), time))},
          " ");
    lines.emplace_back(time, words_at(last, "target") + ": " + text);
  }
  if (lines.empty()) return;
  std::ranges::sort(lines);
  out.line();
  out.line(lines.size() > kMostLines ? fmt::format("In short, the last {} of {}:", kMostLines, lines.size())
                                     : "In short:");
  for (const auto& [time, text] : std::span(lines).last(std::min(lines.size(), kMostLines)))
    out.line(local_time_text(time, "  %a %H:%M  "), text);
}

// What the record covers, so that an empty list is not taken for a quiet night.
void write_record_coverage(const StatusJson& list, const std::string& origin, const TextWriter& out) {
  const StatusJson& record = list.at("record");
  const std::optional<Seconds> oldest = time_at(record, "oldest");
  const std::optional<Seconds> newest = time_at(record, "newest");
  if (!oldest || !newest) {
    out.line(fmt::format("The record {} has seen no JVM yet.", origin));
  } else if (record.at("live").get<bool>()) {
    out.line(fmt::format("The record {} reaches back to {}.", origin,
                         local_time_text(*oldest, kIncidentMomentWithZone)));
  } else {
    out.line(fmt::format("The record {} runs from {} to {}. No jvmpulse writes it now.", origin,
                         local_time_text(*oldest, kIncidentMoment),
                         local_time_text(*newest, kIncidentMomentWithZone)));
  }
  for (const StatusJson& note : list.at("notes")) out.line(note.get<std::string>());
}

std::string tally_of_incidents(const StatusJson& list) {
  const StatusJson& incidents = list.at("incidents");
  const auto exits = std::count_if(incidents.begin(), incidents.end(), is_exit_entry);
  const auto bound = [&](const char* key) {
    const std::optional<Seconds> time = time_at(list, key);
    return time ? fmt::format("{} {}", key, local_time_text(*time, kIncidentMomentWithZone)) : "";
  };
  const std::string counts = incidents.empty()
                                 ? "It has no finding and no exit"
                                 : fmt::format("{} and {}", counted(std::ssize(incidents) - exits, "finding"),
                                               counted(exits, "exit"));
  return joined({counts, bound("since"), bound("until")}, " ") + '.';
}

}  // namespace

std::string incidents_text(const StatusJson& list, const std::string& origin,
                           std::optional<std::size_t> columns) {
  std::ostringstream text;
  const TextWriter out(text, columns);
  write_record_coverage(list, origin, out);
  std::vector<LifeStory> stories = life_stories(list.at("incidents"));
  summarize_routine_exits(stories, out);
  for (const LifeStory& story : stories)
    write_life_story(story, list.at("record").at("live").get<bool>(), out);
  write_incident_digest(stories, out);
  out.line();
  out.line(
      joined({tally_of_incidents(list), stories.empty() ? "" : "`jvmpulse report` adds the charts."}, " "));
  return text.str();
}

std::string incident_text(const StatusJson& incident, std::optional<std::size_t> columns) {
  std::ostringstream text;
  const TextWriter out(text, columns);
  out.line(heading_of_life(incident));
  out.line("  ", local_time_text(opening_of(incident), "%a %Y-%m-%d, %Z"));
  write_incident_entry(incident, incident.at("live").get<bool>(), out);
  if (!is_exit_entry(incident) && incident.at("first_evidence") != incident.at("evidence"))
    write_incident_field("At first: ", words_at(incident, "first_evidence"), out);
  for (const StatusJson& attachment : incident.at("attachments")) {
    const std::string kind = words_at(attachment, "kind");
    out.line();
    out.line(fmt::format("--- {}, taken at {} ---", kind,
                         clock_beside(Seconds(attachment.at("time").get<double>()), opening_of(incident))));
    text << attachment_text(kind, attachment.at("data"));
  }
  return text.str();
}

}  // namespace jvmpulse
