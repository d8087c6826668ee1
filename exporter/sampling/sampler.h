#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "exporter/config/config.h"
#include "exporter/discovery/discovery.h"
#include "exporter/sampling/continuity.h"
#include "exporter/sampling/exit_watch.h"
#include "exporter/sampling/source_set.h"
#include "exporter/sampling/watchdog/guarded_read.h"
#include "model/snapshot.h"

namespace jvmpulse {

// One tick after another: finds the targets, reads the sources of those that are due and runs their
// collectors, and probes the others. It owns the slow lane, for work that is too long for a tick.
class Sampler {
 public:
  static constexpr Nanos kDefaultPatience = std::chrono::seconds(1);
  static constexpr Nanos kPatienceWhileRunnable = std::chrono::seconds(5);
  // How long a target may rest after this sample. It is read at the tick nearest to that time, or when a
  // probe finds a change.
  using Pace = std::function<Nanos(const TargetSnapshot&)>;

  // Throws ConfigError if procfs cannot be opened.
  explicit Sampler(const Config& config, MonotonicClock clock = steady_now,
                   Nanos patience = kDefaultPatience);

  // From the next tick on. Targets and collectors that stay keep their state; the root paths never change.
  void configure(const Config& config);
  // Without one, every target is due at every tick.
  void set_pace(Pace pace) { pace_ = std::move(pace); }
  // Has the next tick read all that is older than half an interval.
  void end_rests();
  // Before the first tick. It goes on from what `recorder` has, which must outlive the last.
  void record_to(Recorder& recorder);
  // After the last tick, and before cancel_tasks().
  void finish_record();
  // While everything rests, the snapshot stays the same.
  std::shared_ptr<const Snapshot> tick();
  // The two halves of a tick, for a caller who has a watchdog run the reads in between.
  std::vector<Job> begin_tick();
  std::shared_ptr<const Snapshot> end_tick();

  // The rest is thread-safe, for routes.

  // What a task for the target with this identity's id is made from, and started with. Empty once it has
  // gone.
  std::optional<SourceTarget> find_target(std::uint64_t id) const;
  // For tasks that belong to no target.
  const TaskGroup& own_tasks() const { return *ourselves_.tasks; }
  // For good: the first step of stopping.
  void cancel_tasks() { lane_.close(); }
  // Of the watchdog for the reads that end_tick() makes.
  Nanos last_busy() const { return watchdog_.last_busy(); }

 private:
  struct Target {
    FoundTarget found;
    std::shared_ptr<CpuClock> cpu_clock = std::make_shared<CpuClock>();
    std::shared_ptr<RanThreads> ran_threads = std::make_shared<RanThreads>();
    std::shared_ptr<TaskGroup> tasks;
    std::shared_ptr<HotSpotHandle> hotspot;
    SourceSet sources;
    CollectorSet collectors;
    std::optional<ExitWatch> exit_watch;
    LifeRecorder* life = nullptr;  // in the record, if one is kept
    Nanos read_at{};
    Nanos due{};
    bool is_read = false;     // in this tick
    bool is_stirred = false;  // by a probe, in this tick
    bool is_dropped = false;  // by discovery
  };
  using Targets = std::map<std::uint64_t, Target>;  // by their identity's id
  struct Reading {
    Target* target;
    Facts facts;
    std::vector<SourceOutcome> sources;
  };

  void schedule_machine(std::vector<Job>& jobs);
  void take_survey();
  void read_what_has_changed();
  SourceTarget parts_of(const Target& target) const;
  void schedule_reads(Target& target, std::vector<Job>& jobs) const;
  void adopt(std::vector<FoundTarget> found);
  Target start_target(FoundTarget found, Targets& former) const;
  // Removes the targets that are leaving, and gives the facts of the others that were read.
  std::vector<Reading> take_readings(const Facts& common);
  // Null if it has not ended, or its end does not count.
  const TargetExit* record_exit(Target& target, const Facts& facts);
  Collected collect_machine(const Facts& facts, std::vector<SourceOutcome> sources);
  TargetSnapshot collect_target(Reading& reading, const Collected& machine);
  // Null for one that is new.
  const TargetSnapshot* last_shown(std::uint64_t id) const;
  void list_targets();

  std::shared_ptr<const Host> host_;
  std::shared_ptr<const Config> config_;
  std::vector<PlannedPlugin> plan_;
  bool plan_changed_ = false;
  Pace pace_;
  Nanos tick_began_{};
  Nanos machine_due_{};
  bool machine_is_read_ = false;  // in this tick; it is whenever a target is
  SlowLane lane_;
  std::shared_ptr<hotspot::TablePool> vm_tables_ = std::make_shared<hotspot::TablePool>();

  GuardedRead<Discovery, Survey> discovery_;
  std::optional<Problem> discovery_problem_;
  std::vector<std::shared_ptr<const Process>> ended_;  // for discovery to be told of
  SourceTarget ourselves_;
  SourceSet machine_sources_;
  CollectorSet machine_collectors_;
  Targets targets_;
  mutable std::mutex listed_mutex_;
  std::map<std::uint64_t, SourceTarget> listed_;  // of targets_, for other threads
  bool counts_exits_ = false;
  ExitHistory exits_;
  std::optional<Continuity> continuity_;
  std::shared_ptr<const Snapshot> previous_;
  Watchdog watchdog_;
};

}  // namespace jvmpulse
