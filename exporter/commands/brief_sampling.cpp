#include "exporter/commands/brief_sampling.h"

#include <algorithm>
#include <thread>

#include "exporter/sampling/sampler.h"
#include "exporter/views/check/target_states.h"

namespace jvmpulse {
namespace {

constexpr Nanos kLongestBriefInterval = std::chrono::seconds(1);
constexpr Nanos kUsualDuration = std::chrono::seconds(6);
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
