#include "exporter/commands/report.h"

#include <unistd.h>

#include <chrono>
#include <iostream>
#include <string>

#include "base/clock.h"
#include "exporter/commands/record_search.h"
#include "exporter/config/values.h"
#include "exporter/views/report/record_report.h"
#include "exporter/views/text/typed_time.h"

namespace jvmpulse {
namespace {

std::string report_from_server(const RecordOptions& options, const TimeRange& range) {
  ServerRequest request{.path = "/api/v1/report",
                        .parameters = range_parameters(range),
                        .content_type = "text/html",
                        .work = std::chrono::seconds(60)};
  request.parameters.emplace_back("target", options.target);
  return ServerClient(options.server).get(request).body;
}

}  // namespace

void print_report(const ConfigOrigin& origin, const RecordOptions& options) {
  const Seconds now = wall_now();
  const TimeRange range = read_time_range(options.since, options.until, now);
  if (isatty(STDOUT_FILENO) == 1) {
    throw ConfigError(
        "the report is for a browser, and standard output is a terminal; add > report.html, and give kubectl "
        "exec no -t");
  }
  std::cout << (options.server.is_given()
                    ? report_from_server(options, range)
                    : record_report_html(*find_record(origin).reader,
                                         {.target = options.target, .range = range}, now));
}

}  // namespace jvmpulse
