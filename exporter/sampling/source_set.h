#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "collectors/collector_set.h"
#include "exporter/sampling/source_table.h"

namespace jvmpulse {

// The sources of one target, or of the machine. Each exists only while it is needed.
class SourceSet {
 public:
  SourceSet() : SourceSet(all_sources()) {}
  explicit SourceSet(std::span<const Source> table) : table_(table), slots_(table.size()) {}

  // Adds this tick's reads. A source that is needed again starts afresh, as its collectors do.
  void schedule(const SourceTarget& target, const Settings& settings,
                const std::function<bool(const Source&)>& is_needed, std::vector<Job>& jobs);
  // After the watchdog has run them. Returns how each read went.
  std::vector<SourceOutcome> take_into(Facts& facts);
  // The same two for a beat on which the target rests. The second answers whether anything has changed.
  void schedule_probes(std::vector<Job>& jobs);
  bool take_probes();
  Nanos cost_of(FactId fact) const;
  // Does nothing if that source is not running, as when the settings withhold it.
  void request(FactId fact);
  // After an exec, or the loading of a JVM: starts what describes the program afresh, collectors included.
  void forget_program(CollectorSet& collectors);

 private:
  struct Slot {
    std::unique_ptr<RunningSource> running;
    std::optional<Problem> withheld;
  };

  std::span<const Source> table_;
  std::vector<Slot> slots_;
};

}  // namespace jvmpulse
