#include "exporter/views/incidents/incident_routes.h"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "base/clock.h"
#include "base/text.h"
#include "exporter/config/yaml_file.h"
#include "exporter/http/target_parameter.h"
#include "exporter/views/incidents/incidents_json.h"
#include "exporter/views/stacks/stack_wording.h"

namespace jvmpulse {
namespace {

HttpResponse incidents_response(std::string json) {
  return {.content_type = "application/json", .body = std::move(json)};
}

// Empty while the record is on disk.
std::string why_record_is_in_memory(const std::optional<RecordHealth>& health) {
  if (!health) return "This server runs with --no-storage, so it has only what is in memory.";
  return health->problem ? "The record is not being written. " + problem_text(*health->problem) : "";
}

}  // namespace

Route IncidentRoutes::route() {
  return {.path = "/api/v1/incidents",
          .respond = [this](const HttpRequest& request) { return answer(request); },
          .shows_code = true};
}

HttpResponse IncidentRoutes::answer(const HttpRequest& request) {
  const auto leave = [](std::atomic<int>* count) { --*count; };
  const std::unique_ptr<std::atomic<int>, decltype(leave)> place(&waiting_, leave);
  if (++waiting_ > kMostWaiting)
    return plain_refusal(429,
                         fmt::format("Too many requests. {} may wait for the record at once.", kMostWaiting));
  const std::scoped_lock lock(one_at_a_time_);
  const std::optional<std::string> id = request.parameter("id");
  if (!id) return list(request);
  std::optional<std::string> incident = incident_json(recorder_.reader(), *id);
  return incident ? incidents_response(std::move(*incident))
                  : plain_refusal(404, "The record has no incident with this id.");
}

HttpResponse IncidentRoutes::list(const HttpRequest& request) const try {
  const Seconds now = wall_now();
  IncidentQuery query{.target = request.parameter("target").value_or(""),
                      .range = read_time_range(request.parameter("since").value_or(""),
                                               request.parameter("until").value_or(""), now)};
  if (const auto limit = request.parameter("limit"))
    query.limit = parse_integer<std::size_t>(*limit).value_or(0);
  if (query.limit == 0 || query.limit > IncidentQuery::kMost)
    return plain_refusal(400,
                         fmt::format("?limit= takes a whole number from 1 to {}.", IncidentQuery::kMost));
  StatusJson json = incidents_json(recorder_.reader(), query, now);
  if (const std::string why = why_record_is_in_memory(recorder_.health()); !why.empty())
    json["notes"].push_back(why);
  return incidents_response(serialize_status(json) + '\n');
} catch (const TargetChoiceError& error) {
  return target_refusal(error);
} catch (const ConfigError& error) {
  return plain_refusal(400, error.what());
}

}  // namespace jvmpulse
