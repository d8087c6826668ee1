#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "collectors/exits/last_samples.h"
#include "exporter/sampling/watchdog/guarded_read.h"
#include "model/snapshot.h"
#include "sources/jvm/crash/exit_source.h"

namespace jvmpulse {

class StateArchive;
struct SavedFinding;

// Gives an ended target that is read from the record its collector and its findings.
void describe_last_state(Figures& last, std::string_view gc, const std::vector<SavedFinding>& findings);
void keep_state(StateArchive& archive, ProcessOrigin& origin);

// Follows one process, under the watchdog, up to the verdict on its end.
class ExitWatch {
 public:
  explicit ExitWatch(const std::shared_ptr<const Process>& process) : source_(process) {}

  // On each tick: schedule() with the other reads, and note() with what they gave.
  void schedule(std::vector<Job>& jobs);
  void note(const Facts& facts);

  // With the figures of each tick, once they are made.
  void note_figures(std::shared_ptr<const Figures> figures, Nanos now);
  // `last`, unless the JVM was being torn down by then: then those from just before, with all the findings.
  Figures last_working(const Figures& last) const;

  // Once the target is leaving, after its last note(). Empty if the process lives on.
  std::optional<TargetExit> conclude(const Facts& facts, const Figures& last, Watchdog& watchdog);

 private:
  GuardedRead<ExitSource, std::optional<ExitEvidence>> source_;
  LastSamples samples_;
  std::shared_ptr<const Figures> working_;
  Nanos working_at_{};
  bool is_torn_down_ = false;
};

// The targets that have ended: their counts, and the last state of the newest.
class ExitHistory {
 public:
  static constexpr std::size_t kMostShown = 20;
  static constexpr Nanos kShownFor = std::chrono::hours(24);

  void add(EndedTarget ended);
  // Once a tick.
  void keep(const std::set<std::string>& living, Nanos now);

  // For a restart of jvmpulse. Of an ended target's last figures, only its findings and its kind of JVM are
  // kept. `shift` is added to the monotonic times that are restored.
  void keep_state(StateArchive& archive, Nanos shift = {});

  const ExitLedger& ledger() const { return ledger_; }
  const std::vector<std::shared_ptr<const EndedTarget>>& ended() const { return ended_; }

 private:
  ExitLedger ledger_;
  std::vector<std::shared_ptr<const EndedTarget>> ended_;
};

}  // namespace jvmpulse
