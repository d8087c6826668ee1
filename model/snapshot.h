#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "model/facts.h"
#include "model/figures.h"
#include "model/report.h"
#include "model/target_exit.h"

namespace jvmpulse {

// A collector's answer for one tick: fine, warming up, or the problem that stands in its way.
struct State {
  State(Problem problem)
      : reason(problem.reason), detail(std::move(problem.detail)), own_remedy(std::move(problem.remedy)) {}
  static State ok() { return Problem{.reason = Reason::kNone}; }
  static State warming_up() { return Problem{.reason = Reason::kFirstSample}; }

  Availability availability() const { return describe(reason).availability; }
  std::string_view remedy() const { return own_remedy.empty() ? describe(reason).remedy : own_remedy; }

  Reason reason;
  std::string detail;
  std::string own_remedy;
};

struct CollectorOutcome {
  std::string_view collector;
  State state;
};

struct SourceOutcome {
  FactId fact;
  std::string_view title;
  State state;  // the detail of a readable GC log is its path
};

// One tick's result for one target, or for the machine.
struct Collected {
  Figures figures;
  Report report;
  std::vector<CollectorOutcome> outcomes;
  std::vector<SourceOutcome> sources;  // those that were read
};

struct TargetSnapshot {
  TargetIdentity identity;
  Collected collected;
  // Monotonic. For a target that was not due it is before the snapshot's time, and `collected` is its last
  // result without the events, such as pauses, that an earlier snapshot has delivered.
  Nanos sampled_at{};
};

// A process that was watched until it ended.
struct EndedTarget {
  TargetIdentity identity;
  TargetExit exit;
  Figures last;  // of its last sample, findings included
};

// All that one tick found. It never changes once published.
struct Snapshot {
  Nanos oldest_sample() const {
    Nanos oldest = taken_at;
    for (const TargetSnapshot& target : targets) oldest = std::min(oldest, target.sampled_at);
    return oldest;
  }

  Nanos taken_at{};   // monotonic
  Nanos wall_time{};  // since the Unix epoch
  Collected machine;
  std::vector<TargetSnapshot> targets;
  std::vector<std::shared_ptr<const EndedTarget>> ended;  // of the last day, newest first; 20 at most
};

}  // namespace jvmpulse
