#include "exporter/commands/check.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "exporter/sampling/change_log.h"
#include "exporter/sampling/sampler.h"
#include "exporter/views/check/blind_spot.h"
#include "exporter/views/check/source_listing.h"
#include "exporter/views/check/target_summary.h"
#include "exporter/views/check/unusable_logs.h"

namespace jvmpulse {
namespace {

constexpr Nanos kLongestCheckInterval = std::chrono::seconds(1);
constexpr Nanos kTimeToReadBacklog = std::chrono::seconds(20);
constexpr Nanos kTimeToFindTargets = std::chrono::seconds(20);
// A finding must hold for three seconds, from the end of the first interval on.
constexpr Nanos kTimeToTellFindings = std::chrono::seconds(3) + kLongestCheckInterval;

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

// A --gc-log that matches nothing is listed, but is no target yet.
bool is_present(const TargetSnapshot& target) {
  const auto& sources = target.collected.sources;
  return is_process(target) || std::any_of(sources.begin(), sources.end(), [](const SourceOutcome& one) {
           return one.fact == &Facts::gc_log && one.state.health() <= Health::kWarmingUp;
         });
}

bool is_behind_its_log(const TargetSnapshot& target) {
  return target.collected.figures.gc_log && target.collected.figures.gc_log->bytes_behind > 0;
}

bool any_target(const Snapshot& snapshot, bool (*test)(const TargetSnapshot&)) {
  return std::any_of(snapshot.targets.begin(), snapshot.targets.end(), test);
}

bool is_discovery_blocked(const Snapshot& snapshot) {
  const auto& outcomes = snapshot.machine.outcomes;
  return std::any_of(outcomes.begin(), outcomes.end(), [](const CollectorOutcome& one) {
    return one.collector == "discovery" && one.state.reason == Reason::kBlocked;
  });
}

// On a busy machine the first survey can outlast a tick.
std::shared_ptr<const Snapshot> tick_until_surveyed(Sampler& sampler) {
  const Nanos deadline = steady_now() + kTimeToFindTargets;
  auto snapshot = sampler.tick();
  while (is_discovery_blocked(*snapshot) && steady_now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    snapshot = sampler.tick();
  }
  return snapshot;
}

std::shared_ptr<const Snapshot> sample_for(Nanos duration, Config config, const TextWriter& out) {
  const Nanos interval = std::min({config.settings.interval, kLongestCheckInterval, duration});
  config.settings.interval = interval;
  Sampler sampler(config);
  auto snapshot = tick_until_surveyed(sampler);
  if (!any_target(*snapshot, is_present)) return snapshot;

  out.line(fmt::format("Sampling for {:g} s.", to_seconds(duration)));
  std::cout.flush();
  // The server spreads a backlog over many ticks, to spare the CPU. Here someone is waiting.
  const Nanos backlog_deadline = steady_now() + kTimeToReadBacklog;
  while (any_target(*snapshot, is_behind_its_log) && steady_now() < backlog_deadline)
    snapshot = sampler.tick();
  for (Nanos sampled{}; sampled < duration; sampled += interval) {
    std::this_thread::sleep_for(interval);
    snapshot = sampler.tick();
  }
  return snapshot;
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

std::string verdict_on(const Snapshot& snapshot, Nanos duration) {
  const auto targets = std::count_if(snapshot.targets.begin(), snapshot.targets.end(), is_present);
  std::size_t findings = 0;
  for (const TargetSnapshot& target : snapshot.targets) findings += target.collected.figures.findings.size();
  if (targets == 0)
    return is_discovery_blocked(snapshot) ? "The search for targets did not finish." : "No target.";
  const std::string counted = fmt::format("{} target{}", targets, targets == 1 ? "" : "s");
  if (findings == 0 && duration < kTimeToTellFindings) {
    return fmt::format("{}. Too short to tell findings: give --duration={:g}s or more.", counted,
                       to_seconds(kTimeToTellFindings));
  }
  return fmt::format("{}, {} finding{}.", counted, findings == 0 ? "no" : std::to_string(findings),
                     findings == 1 ? "" : "s");
}

}  // namespace

int check(const ConfigOrigin& origin, Nanos duration) {
  const Config config = origin.load();
  start_logging(config.log_format);
  set_log_level(config.log_level);
  validate_what_it_names(config);
  const TextWriter out(std::cout, terminal_columns());
  out.line("The configuration is valid.");

  const auto snapshot = sample_for(duration, config, out);
  write_results(*snapshot, config, out);
  out.line();
  out.line(verdict_on(*snapshot, duration));
  if (any_target(*snapshot, is_present)) return EXIT_SUCCESS;
  return is_discovery_blocked(*snapshot) ? EXIT_FAILURE : kExitNoTarget;
}

}  // namespace jvmpulse
