#include "exporter/commands/incidents.h"

#include <fmt/format.h>

#include <iostream>
#include <utility>

#include "base/clock.h"
#include "exporter/commands/record_search.h"
#include "exporter/views/check/text_writer.h"
#include "exporter/views/incidents/attachment_text.h"
#include "exporter/views/incidents/incidents_json.h"
#include "exporter/views/incidents/incidents_text.h"

namespace jvmpulse {
namespace {

bool wants_json(const IncidentsOptions& options) { return options.format == IncidentsOptions::Format::kJson; }

std::string incidents_of_server(const IncidentQuery& query, const IncidentsOptions& options) {
  ServerRequest request{.path = "/api/v1/incidents", .parameters = range_parameters(query.range)};
  request.parameters.insert(request.parameters.end(), {{"target", query.target}, {"id", options.id}});
  const ServerClient server(options.record.server);
  ServerAnswer answer = server.get(request);
  const auto as_text = [&](const StatusJson& json) {
    return options.id.empty() ? incidents_text(json, "of " + server.url(), terminal_columns())
                              : incident_text(json, terminal_columns());
  };
  // For JSON too, since that proves its shape.
  std::string text = server.read_json(answer, as_text, make_attachment_filter());
  return std::move(wants_json(options) ? answer.body : text);
}

std::string incidents_on_disk(const ConfigOrigin& origin, const IncidentQuery& query,
                              const IncidentsOptions& options) {
  const FoundRecord record = find_record(origin);
  if (options.id.empty()) {
    const StatusJson list = incidents_json(*record.reader, query, wall_now());
    return wants_json(options) ? serialize_status(list) + '\n'
                               : incidents_text(list, "in " + record.path, terminal_columns());
  }
  std::optional<std::string> json = incident_json(*record.reader, options.id);
  if (!json)
    throw std::runtime_error(
        fmt::format("the record in {} has no incident with the id {}", record.path, options.id));
  if (wants_json(options)) return std::move(*json);
  return incident_text(StatusJson::parse(*json, make_attachment_filter()), terminal_columns());
}

}  // namespace

void print_incidents(const ConfigOrigin& origin, const IncidentsOptions& options) {
  const RecordOptions& part = options.record;
  const IncidentQuery query{part.target, read_time_range(part.since, part.until, wall_now())};
  std::cout << terminal_text(part.server.is_given() ? incidents_of_server(query, options)
                                                    : incidents_on_disk(origin, query, options));
}

}  // namespace jvmpulse
