#include "exporter/views/status/report_route.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <vector>

#include "base/clock.h"
#include "exporter/config/yaml_file.h"
#include "exporter/http/target_parameter.h"
#include "exporter/views/report/record_report.h"

namespace jvmpulse {
namespace {

// Such as "jvmpulse-shop-2026-01-31-0312.html". It is safe in a header and on any disk.
std::string report_file_name(const IncidentQuery& query, Seconds now) {
  constexpr std::size_t kLongestTarget = 64;
  static const RE2 kUnsafe("[^A-Za-z0-9._-]+", RE2::Latin1);
  std::string target = query.target.empty() ? "all" : query.target.substr(0, kLongestTarget);
  RE2::GlobalReplace(&target, kUnsafe, "_");
  const Seconds end = std::min(query.range.until.value_or(now), now);
  return fmt::format("jvmpulse-{}-{}.html", target, local_time_text(end, "%Y-%m-%d-%H%M"));
}

}  // namespace

std::optional<IncidentQuery> surroundings_of_incident(const RecordReader& record, const std::string& id) {
  constexpr double kLeastLead = 3600;
  constexpr double kTail = 300;
  if (id.empty()) return std::nullopt;
  const auto around = [&](const std::string& target, double opened, double last, bool is_open) {
    const Seconds since(opened - std::max(kLeastLead, last - opened));
    return IncidentQuery{target, {since, is_open ? std::nullopt : std::optional(Seconds(last + kTail))}};
  };
  if (const std::vector<Incident> found = record.incidents({.incident = id}); !found.empty()) {
    const Incident& finding = found.front();
    return around(finding.target, finding.opened, finding.closed.value_or(finding.last_seen),
                  !finding.closed);
  }
  const std::vector<RecordedLife> lives = record.lives({.life = id});
  if (lives.empty() || !lives.front().exit) return std::nullopt;
  // An exit begins with the findings that held until then.
  const RecordedLife& life = lives.front();
  double opened = life.last_seen;
  for (const Incident& finding : record.incidents({.life = id, .since = life.last_seen}))
    opened = std::min(opened, finding.opened);
  return around(life.target, opened, life.exit->time, false);
}

Route ReportRoute::route() {
  return {.path = "/api/v1/report",
          .respond = [this](const HttpRequest& request) { return answer(request); },
          .shows_code = true};
}

HttpResponse ReportRoute::answer(const HttpRequest& request) try {
  const RequestQuota::Place place = quota_.take(steady_now());
  if (!place) {
    return plain_refusal(429,
                         fmt::format("Too many requests. jvmpulse makes one report at a time, and after {} "
                                     "of them one a second.",
                                     RequestQuota::kBurst));
  }
  const Seconds now = wall_now();
  const auto given = [&](const char* name) { return request.parameter(name).value_or(""); };
  const std::optional<IncidentQuery> query =
      request.parameter("incident")
          ? surroundings_of_incident(record_, given("incident"))
          : IncidentQuery{given("target"), read_time_range(given("since"), given("until"), now)};
  if (!query) return plain_refusal(404, "The record has no incident with this id.");
  return {.content_type = "text/html; charset=utf-8",
          .body = record_report_html(record_, *query, now),
          .headers = {{"Content-Disposition",
                       fmt::format("attachment; filename=\"{}\"", report_file_name(*query, now))}}};
} catch (const TargetChoiceError& error) {
  return target_refusal(error);
} catch (const ConfigError& error) {
  return plain_refusal(400, error.what());
}

}  // namespace jvmpulse
