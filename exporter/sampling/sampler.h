#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "exporter/config/config.h"
#include "exporter/discovery/discovery.h"
#include "exporter/sampling/exit_watch.h"
#include "exporter/sampling/source_set.h"
#include "exporter/sampling/watchdog/guarded_read.h"
#include "model/snapshot.h"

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
  // The two halves of a tick, for a caller who has a watchdog run the reads in between.
  std::vector<Job> begin_tick();
  std::shared_ptr<const Snapshot> end_tick();

 private:
  struct Target {
    FoundTarget found;
    std::shared_ptr<CpuClock> cpu_clock = std::make_shared<CpuClock>();
    std::shared_ptr<HotSpotHandle> hotspot = std::make_shared<HotSpotHandle>();
    SourceSet sources;
    CollectorSet collectors;
    std::optional<ExitWatch> exit_watch;
    bool is_dropped = false;  // by discovery
  };
  using Targets = std::map<std::uint64_t, Target>;  // by their identity's id
  struct Reading {
    Target* target;
    Facts facts;
    std::vector<SourceOutcome> sources;
  };

  void take_survey();
  void schedule_reads(Target& target, std::vector<Job>& jobs) const;
  void adopt(std::vector<FoundTarget> found);
  Target start_target(FoundTarget found, Targets& former) const;
  // Removes the targets that are leaving, and gives the facts of the others.
  std::vector<Reading> take_readings(const Facts& common);
  void record_exit(Target& target, const Facts& facts);
  Collected collect_machine(const Facts& facts, std::vector<SourceOutcome> sources);
  static Collected collect_target(Reading& reading, const Collected& machine);

  std::shared_ptr<const Host> host_;
  std::shared_ptr<const Config> config_;
  std::vector<PlannedPlugin> plan_;
  bool plan_changed_ = false;

  GuardedRead<Discovery, Survey> discovery_;
  std::optional<Problem> discovery_problem_;
  std::vector<std::shared_ptr<const Process>> ended_;  // for discovery to be told of
  SourceTarget ourselves_;
  SourceSet machine_sources_;
  CollectorSet machine_collectors_;
  Targets targets_;
  bool counts_exits_ = false;
  ExitHistory exits_;
  std::shared_ptr<const Snapshot> previous_;
  Watchdog watchdog_;
};

}  // namespace jvmpulse
