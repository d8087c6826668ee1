#include "exporter/commands/command_target.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/text.h"
#include "exporter/commands/record_search.h"
#include "exporter/discovery/target_choice.h"
#include "exporter/log.h"

namespace jvmpulse {
namespace {

// Discovery leaves a JVM that has only just started for a later survey.
FoundTarget find_named_target(const std::shared_ptr<const Host>& host, Config config,
                              const std::string& wanted) {
  constexpr int kMostSurveys = 10;
  const std::optional<int> pid = parse_integer<int>(wanted);
  if (pid) {
    if (const auto process = Process::open(host, *pid); !process) {
      throw TargetChoiceError(
          fmt::format("no process in {} has the pid {}; in a container, give the pid that it has there",
                      config.procfs, *pid),
          false);
    }
    config.pids = {*pid};
    config.matches.clear();
  }
  config.settings.gc_logs.clear();
  const auto shared_config = std::make_shared<const Config>(std::move(config));
  Discovery discovery(host, Nanos::zero());
  for (int surveys = 1;; ++surveys) {
    const std::vector<FoundTarget> found = discovery.survey(shared_config, {}).targets;
    std::vector<TargetIdentity> identities(found.size());
    std::ranges::transform(found, identities.begin(), &FoundTarget::identity);
    try {
      const TargetIdentity& chosen =
          choose_target(identities, as_known_here(wanted, identities, *shared_config));
      return found.at(static_cast<std::size_t>(&chosen - identities.data()));
    } catch (const TargetChoiceError& error) {
      if (surveys == kMostSurveys && pid) {
        throw TargetChoiceError(
            fmt::format("{} is the number of a thread, or of a process that has ended or is excluded", *pid),
            false);
      }
      if (error.fits_several || surveys == kMostSurveys) throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace

CommandTarget::CommandTarget(const ConfigOrigin& origin, const std::string& wanted) {
  const Config config = origin.load();
  start_logging(config.log_format);
  set_log_level(config.log_level);
  const auto host = Host::open(config.procfs, config.sysfs, steady_now, config.logs);
  if (!host) throw ConfigError("path.procfs: " + host.problem().detail);
  found_ = find_named_target(*host, config, wanted);
}

std::string CommandTarget::title() const { return name_and_pid(found_.identity); }

SourceTarget CommandTarget::source() const {
  const auto& process = found_.process;
  return {.host = process->host,
          .process = process,
          .tasks = lane_.make_group(liveness_of(process)),
          .hotspot = std::make_shared<HotSpotHandle>()};
}

}  // namespace jvmpulse
