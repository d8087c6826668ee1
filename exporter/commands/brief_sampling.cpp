#include "exporter/commands/brief_sampling.h"

#include <algorithm>
#include <thread>

#include "exporter/sampling/sampler.h"

namespace jvmpulse {
namespace {

constexpr Nanos kLongestBriefInterval = std::chrono::seconds(1);
constexpr Nanos kUsualDuration = std::chrono::seconds(6);
constexpr Nanos kLongestWaitForChecks = std::chrono::seconds(45);
constexpr Nanos kTimeToReadBacklog = std::chrono::seconds(20);
constexpr Nanos kTimeToFindTargets = std::chrono::seconds(20);

bool is_behind_its_log(const TargetSnapshot& target) {
  return target.collected.figures.gc_log && target.collected.figures.gc_log->bytes_behind > 0;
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

}  // namespace

bool is_present(const TargetSnapshot& target) {
  const auto& sources = target.collected.sources;
  return target.identity.pid || std::any_of(sources.begin(), sources.end(), [](const SourceOutcome& one) {
           return one.fact == &Facts::gc_log && one.state.availability() <= Availability::kWarmingUp;
         });
}

bool has_check_to_wait_for(const TargetSnapshot& target) {
  return is_present(target) &&
         std::ranges::any_of(target.collected.figures.checks, &CheckOutcome::is_too_early);
}

bool fails(const Snapshot& snapshot, const BriefOptions& options, std::string_view name) {
  const auto fails_with = [&](const TargetIdentity& identity, const Figures& figures) {
    return (name.empty() || name == identity.name) && options.fail_on && !figures.findings.empty() &&
           figures.findings.front().severity <= *options.fail_on;
  };
  return std::ranges::any_of(snapshot.targets,
                             [&](const TargetSnapshot& target) {
                               return fails_with(target.identity, target.collected.figures);
                             }) ||
         std::ranges::any_of(snapshot.ended,
                             [&](const auto& ended) { return fails_with(ended->identity, ended->last); });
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

std::shared_ptr<const Snapshot> sample_briefly(Config config, const BriefOptions& options,
                                               const std::function<void()>& announce) {
  const Nanos duration = options.duration.value_or(kUsualDuration);
  const Nanos interval = std::min({config.settings.interval, kLongestBriefInterval, duration});
  config.settings.interval = interval;
  Sampler sampler(config);
  auto snapshot = tick_until_surveyed(sampler);
  if (!any_target(*snapshot, is_present)) return snapshot;

  if (announce) announce();
  // The server spreads a backlog over many ticks, to spare the CPU. Here someone is waiting.
  const Nanos backlog_deadline = steady_now() + kTimeToReadBacklog;
  while (any_target(*snapshot, is_behind_its_log) && steady_now() < backlog_deadline)
    snapshot = sampler.tick();
  const auto goes_on = [&](Nanos sampled) {
    return sampled < duration || (!options.duration && sampled < kLongestWaitForChecks &&
                                  any_target(*snapshot, has_check_to_wait_for));
  };
  for (Nanos sampled{}; goes_on(sampled); sampled += interval) {
    std::this_thread::sleep_for(interval);
    snapshot = sampler.tick();
  }
  return snapshot;
}

}  // namespace jvmpulse
