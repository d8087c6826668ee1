#include "exporter/commands/check.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "base/format.h"
#include "exporter/commands/command_line.h"
#include "exporter/sampling/change_log.h"
#include "exporter/sampling/sampler.h"
#include "exporter/views/check/blind_spot.h"
#include "exporter/views/check/source_listing.h"
#include "exporter/views/check/target_summary.h"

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

std::optional<std::size_t> terminal_columns() {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

bool is_process(const TargetSnapshot& target) { return target.identity.pid.has_value(); }

bool is_partly_unchecked(const TargetSnapshot& target) {
  return is_present(target) && target.collected.figures.verdict != Verdict::kClear;
}

// Empty if no process is missing.
std::string missing_processes(const Snapshot& snapshot, Config config) {
  if (!any_target(snapshot, is_process)) return describe_wanted(config);
  for (const TargetSnapshot& target : snapshot.targets) std::erase(config.pids, target.identity.pid);
  config.matches.clear();
  return config.pids.empty() ? "" : describe_wanted(config);
}

void write_results(const Snapshot& snapshot, const Config& config, const TextWriter& out) {
  if (has_problem(snapshot.machine)) {
    out.line();
    out.line("This machine");
    list_sources(snapshot.machine, out);
  }
  for (const TargetSnapshot& target : snapshot.targets) {
    out.line();
    summarize_target(target, out);
  }
  for (const auto& ended : snapshot.ended) {
    out.line();
    out.line(fmt::format("{} ended meanwhile. {}. {}", ended->identity.name, title_of(ended->exit.reason),
                         ended->exit.evidence));
  }
  if (is_discovery_blocked(snapshot)) return;  // What is missing is unknown, and another look might hang.
  list_unusable_logs(config.settings.gc_logs, snapshot, out);
  if (const std::string missing = missing_processes(snapshot, config); !missing.empty()) {
    const BlindSpot blind_spot = find_blind_spot(config.procfs);
    out.line();
    out.line(fmt::format("Did not find {} in {}.", missing, config.procfs));
    out.line("  ", blind_spot.cause);
    out.line("  Fix: ", blind_spot.remedy);
  }
}

std::string verdict_on(const Snapshot& snapshot) {
  const auto targets = std::count_if(snapshot.targets.begin(), snapshot.targets.end(), is_present);
  std::size_t findings = 0;
  for (const TargetSnapshot& target : snapshot.targets) findings += target.collected.figures.findings.size();
  if (targets == 0)
    return is_discovery_blocked(snapshot) ? "The search for targets did not finish." : "No target.";
  const std::string all = counted(targets, "target");
  if (findings > 0) return fmt::format("{}, {}.", all, counted(findings, "finding"));
  if (any_target(snapshot, has_check_to_wait_for))
    return all + ". It is too early to say: sample for longer, with --duration.";
  return all + (any_target(snapshot, is_partly_unchecked) ? ", not fully checked." : ", no findings.");
}

}  // namespace

int check(const ConfigOrigin& origin, const BriefOptions& options) {
  const Config config = origin.load();
  start_logging(config.log_format);
  set_log_level(config.log_level);
  validate_what_it_names(config);
  const TextWriter out(std::cout, terminal_columns());
  out.line("The configuration is valid.");

  const auto snapshot = sample_briefly(config, options, [&] {
    out.line(options.duration ? fmt::format("Sampling for {:g} s.", to_seconds(*options.duration))
                              : "Sampling until each check is made.");
    std::cout.flush();
  });
  write_results(*snapshot, config, out);
  out.line();
  out.line(verdict_on(*snapshot));
  if (fails(*snapshot, options)) return kExitFindings;
  if (any_target(*snapshot, is_present)) return EXIT_SUCCESS;
  return is_discovery_blocked(*snapshot) ? EXIT_FAILURE : kExitNoTarget;
}

}  // namespace jvmpulse
