#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "collectors/plan.h"
#include "collectors/plugin.h"

namespace jvmpulse {

inline constexpr Metric kCollectorState{
    .name = "jvmpulse_collector_state",
    .help = "1 for each collector's state (ok, warming_up, unavailable or failed) and the reason for it.",
    .labels = {"collector", "state", "reason"},
    .lean = true,
    .lean_leaves_out = {"state", "ok"}};
inline constexpr Metric kCollectorDuration{
    .name = "jvmpulse_collector_duration_seconds",
    .help = "How long the collector and the sources that it asks for took in the last tick.",
    .labels = {"collector"}};

// Exports a collector's state and duration, and keeps the state for the views.
void add_outcome(Collected& collected, std::string_view collector, State state, Nanos duration);

// The collectors of one target, under the one wrapper that times them, catches what they throw and exports
// their states.
class CollectorSet {
 public:
  using SourceCost = std::function<Nanos(FactId)>;

  explicit CollectorSet(MonotonicClock clock = steady_now) : now_(std::move(clock)) {}

  // Makes those of `scope` in the plan the ones that run. Those that ran before keep their state.
  void select(const std::vector<PlannedPlugin>& plan, Scope scope = Scope::kTarget);
  bool needs(FactId fact) const;
  // Starts the collectors afresh that read `fact`, themselves or through an internal step.
  void restart_readers_of(FactId fact);

  // What the collectors list in `keep`, which is Collector::keep or Collector::keep_for_service.
  using Keep = void (Collector::*)(StateArchive&);
  std::string save(Keep keep) const;
  // A collector whose part does not fit goes without it. Returns whether there was none such.
  bool restore(Keep keep, std::string_view saved);

  // A target's figures begin with the machine's.
  Collected collect(const Facts& facts, const Settings& settings, const SourceCost& cost_of = {},
                    const std::optional<MachineFigures>& machine = std::nullopt);

 private:
  struct Member {
    bool reads(FactId fact) const;

    std::string_view name;
    bool shown = true;
    std::vector<FactId> sources;  // with those of the internal steps that it needs
    std::unique_ptr<Collector> (*make)() = nullptr;
    std::unique_ptr<Collector> collector;
  };

  MonotonicClock now_;
  std::vector<Member> members_;
  std::vector<FactId> sources_;  // of all members
  std::size_t last_sample_count_ = 0;
  std::size_t last_label_bytes_ = 0;
};

}  // namespace jvmpulse
