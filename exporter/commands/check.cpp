#include "exporter/commands/check.h"

#include <fmt/core.h>

#include <cstdlib>
#include <iostream>

#include "exporter/commands/command_line.h"
#include "exporter/log.h"
#include "exporter/views/check/check_report.h"
#include "exporter/views/check/text_writer.h"
#include "sources/linux/proc/host.h"

namespace jvmpulse {
namespace {

// The files and addresses, which the server would first meet as it starts.
void validate_what_it_names(const Config& config) {
  if (const auto host = Host::open(config.procfs, config.sysfs); !host) {
    throw ConfigError("path.procfs: " + host.problem().detail);
  }
  try {
    validate_web_settings(config.web);
  } catch (const std::runtime_error& error) {
    throw ConfigError(error.what());
  }
}

CheckReport check_by_sampling(const ConfigOrigin& origin, const BriefOptions& options,
                              const TextWriter& out) {
  const Config config = origin.load();
  start_logging(config.log_format);
  set_log_level(config.log_level);
  validate_what_it_names(config);
  out.line("The configuration is valid.");
  const auto snapshot = sample_briefly(config, options, [&] {
    out.line(options.duration ? fmt::format("Sampling for {:g} s.", to_seconds(*options.duration))
                              : "Sampling until each check is made.");
    std::cout.flush();
  });
  return check_report(*snapshot, config, Watcher::kCommand, terminal_columns());
}

CheckReport check_by_asking(const CheckOptions& options, const TextWriter& out) {
  const ServerClient server(options.server);
  const auto columns = terminal_columns();
  const ServerRequest request{.path = "/api/v1/check",
                              .parameters = {{"width", columns ? std::to_string(*columns) : ""}}};
  CheckReport report = ask_until_checked(
      options.brief, [&] { return server.read_json(server.get(request), read_check_report); });
  out.line(fmt::format("As {} sees it.", server.url()));
  return report;
}

}  // namespace

int check(const ConfigOrigin& origin, const CheckOptions& options) {
  const TextWriter out(std::cout, terminal_columns());
  const CheckReport report = options.server.is_given() ? check_by_asking(options, out)
                                                       : check_by_sampling(origin, options.brief, out);
  std::cout << terminal_text(report.text);
  if (options.brief.fails_on(report.worst)) return kExitFindings;
  if (report.has_target) return EXIT_SUCCESS;
  return report.is_search_blocked ? EXIT_FAILURE : kExitNoTarget;
}

}  // namespace jvmpulse
