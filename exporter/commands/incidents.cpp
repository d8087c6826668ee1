#include "exporter/commands/incidents.h"

#include <fmt/format.h>

#include <iostream>

#include "exporter/commands/record_search.h"
#include "exporter/views/check/text_writer.h"
#include "exporter/views/incidents/incidents_json.h"
#include "exporter/views/incidents/incidents_text.h"

namespace jvmpulse {
namespace {

std::string render_incidents(const StatusJson& json, const std::string& origin,
                             const IncidentsOptions& options) {
  if (options.format == IncidentsOptions::Format::kJson) return serialize_status(json) + '\n';
  return options.id.empty() ? incidents_text(json, origin, terminal_columns())
                            : incident_text(json, terminal_columns());
}

std::string incidents_of_server(const IncidentQuery& query, const IncidentsOptions& options) {
  ServerRequest request{.path = "/api/v1/incidents", .parameters = range_parameters(query.range)};
  request.parameters.insert(request.parameters.end(), {{"target", query.target}, {"id", options.id}});
  const ServerClient server(options.record.server);
  return server.read_json(server.get(request), [&](const StatusJson& json) {
    return render_incidents(json, "of " + server.url(), options);
  });
}

std::string incidents_on_disk(const ConfigOrigin& origin, const IncidentQuery& query,
                              const IncidentsOptions& options) {
  const FoundRecord record = find_record(origin);
  const std::optional<StatusJson> json =
      options.id.empty() ? std::optional(incidents_json(*record.reader, query, wall_time_now()))
                         : incident_json(*record.reader, options.id);
  if (!json)
    throw std::runtime_error(
        fmt::format("the record in {} has no incident with the id {}", record.path, options.id));
  return render_incidents(*json, "in " + record.path, options);
}

}  // namespace

void print_incidents(const ConfigOrigin& origin, const IncidentsOptions& options) {
  const RecordOptions& part = options.record;
  const IncidentQuery query{part.target, read_time_range(part.since, part.until, wall_time_now())};
  std::cout << terminal_text(part.server.is_given() ? incidents_of_server(query, options)
                                                    : incidents_on_disk(origin, query, options));
}

}  // namespace jvmpulse
