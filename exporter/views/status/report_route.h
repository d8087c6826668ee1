#pragma once

#include <optional>
#include <string>

#include "exporter/http/request_quota.h"
#include "exporter/http/server.h"
#include "exporter/views/incidents/incidents_json.h"

namespace jvmpulse {

// The part of the record that explains one finding or exit: its JVM, from well before it to just after. Empty
// if the record has no such id.
std::optional<IncidentQuery> surroundings_of_incident(const RecordReader& record, const std::string& id);

// /api/v1/report: the file of `jvmpulse report`, as a download. Thread-safe.
class ReportRoute {
 public:
  explicit ReportRoute(const RecordReader& record) : record_(record) {}

  Route route();

 private:
  HttpResponse answer(const HttpRequest& request);

  const RecordReader& record_;
  RequestQuota quota_{1};  // a report may hold many megabytes
};

}  // namespace jvmpulse
