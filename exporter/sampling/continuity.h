#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "collectors/collector_set.h"
#include "exporter/discovery/discovery.h"
#include "exporter/sampling/exit_watch.h"

namespace jvmpulse {

class LifeRecorder;
class Recorder;

inline constexpr Metric kRecordSize{.name = "jvmpulse_record_size_bytes",
                                    .help = "What the record takes on disk. Absent while it is not open.",
                                    .scope = Scope::kMachine};
inline constexpr Metric kRecordDroppedRows{
    .name = "jvmpulse_record_dropped_rows_total",
    .type = MetricType::kCounter,
    .help =
        "Rows that never reached the record, because the disk failed for too long or they were too large.",
    .scope = Scope::kMachine};

// The sampler's side of the record: it tells the recorder what happens, saves the sampler's state, and lets a
// new jvmpulse go on from it.
class Continuity {
 public:
  // Restores `exits` and the machine's collectors. All three must outlive it.
  Continuity(Recorder& recorder, std::shared_ptr<const Host> host, ExitHistory& exits, CollectorSet& machine);

  // As they were last saved or noted.
  const std::vector<SavedName>& names() const { return names_; }

  // In the order of a tick. The first is true if the record has only now been opened: each target must then
  // be noted in this tick.
  bool begin_tick();
  void note_names(std::vector<SavedName> names);
  // For a new target. What it returns lasts until end().
  LifeRecorder& begin(const FoundTarget& target, CollectorSet& collectors);
  // Gives the collectors what the service's earlier processes have passed on. begin() does that too.
  void inherit(const FoundTarget& target, CollectorSet& collectors, std::optional<double> saved_before = {});
  // Once the survey's targets have begun. What an earlier jvmpulse left, and is gone, has ended.
  void settle_left_lives(const Facts& common);
  // `exit` is null if it is merely no longer watched.
  void end(LifeRecorder& life, const FoundTarget& target, const CollectorSet& collectors,
           const TargetExit* exit);
  void note(LifeRecorder& life, const FoundTarget& target, CollectorSet& collectors, const Facts& facts,
            const Figures& figures);
  void report_health(Collected& machine) const;
  void end_tick(const Facts& common);

  // To stop: save() for each target, and then finish().
  void save(LifeRecorder& life, const FoundTarget& target, const CollectorSet& collectors);
  void finish();

 private:
  void restore_own_state();
  // Returns its size.
  std::size_t save_own_state();
  std::string life_id_of(int pid, ClockTicks started) const;
  bool is_running(const std::string& life, int pid) const;
  void save_service_state(const FoundTarget& target, const CollectorSet& collectors);

  Recorder& recorder_;
  std::shared_ptr<const Host> host_;
  ExitHistory& exits_;
  CollectorSet& machine_;
  std::string boot_id_;
  bool has_rebooted_ = false;
  std::vector<SavedName> names_;
  std::optional<double> without_file_since_;  // while it has never been open
  std::optional<double> inherits_late_;       // the same, for the tick in which it opens
  std::optional<Nanos> left_lives_due_;
  bool is_own_state_stale_ = false;
  Nanos own_state_saved_at_{};
  Nanos own_state_allowed_at_{};
};

}  // namespace jvmpulse
