#pragma once

#include <map>
#include <memory>

#include "collectors/sources/proc/machine_source.h"
#include "exporter/config/config.h"
#include "exporter/sampling/target_sources.h"
#include "exporter/snapshot.h"

namespace jvmpulse {

// One tick after another: finds the targets, reads their sources and runs their collectors.
class Sampler {
 public:
  static constexpr Nanos kDefaultPatience = std::chrono::seconds(1);

  // Throws ConfigError if procfs cannot be opened.
  explicit Sampler(const Config& config, MonotonicClock clock = steady_now,
                   Nanos patience = kDefaultPatience);

  // From the next tick on. Targets and collectors that stay keep their state; the root paths never change.
  void configure(const Config& config);
  std::shared_ptr<const Snapshot> tick();

 private:
  struct Target {
    FoundTarget found;
    TargetSources sources;
    CollectorSet collectors;
  };
  using Targets = std::map<std::shared_ptr<LogSlot>, Target>;

  void read_sources();
  void adopt(std::vector<FoundTarget> found);
  Target start_target(FoundTarget found, Targets& former) const;
  Collected collect_machine(Facts facts);

  std::shared_ptr<const Host> host_;
  std::shared_ptr<const Config> config_;
  std::vector<Plugin> target_plugins_;
  bool plugins_changed_ = false;
  GuardedRead<Discovery, Survey> discovery_;
  std::optional<Problem> discovery_problem_;
  std::vector<std::shared_ptr<const Process>> ended_;  // for discovery to be told of
  GuardedRead<MachineSource, MachineReading> machine_;
  std::optional<GuardedRead<ProcessSource, ProcessReading>> ourselves_;
  CollectorSet machine_collectors_;
  Targets targets_;
  Watchdog watchdog_;
};

}  // namespace jvmpulse
