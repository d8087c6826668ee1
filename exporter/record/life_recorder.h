#pragma once

#include <optional>
#include <string>

#include "exporter/record/attachment_picker.h"
#include "exporter/record/history_merger.h"
#include "exporter/record/incident_tracker.h"
#include "exporter/record/save_pace.h"

namespace jvmpulse {

// What is to go into the record.
struct RecordChanges {
  RecordRows rows;
  AttachmentPicker::Picked attachments;
};

// Turns one life's samples into rows. It does no I/O.
class LifeRecorder {
 public:
  // `life` has its id, and all else too if an earlier server watched it.
  explicit LifeRecorder(RecordedLife life) : life_(std::move(life)), recorded_until_(life_.last_seen) {}

  const RecordedLife& life() const { return life_; }
  IncidentTracker& incidents() { return incidents_; }
  bool was_seen() const { return !life_.target.empty(); }

  // Returns whether its collectors' state is due too.
  bool note(const Facts& facts, const Settings& settings, const Figures& figures, RecordChanges& changes);
  void save_soon() { pace_.make_due(); }
  // jvmpulse is stopping, and the JVM may end before the next one sees it.
  void stop(RecordChanges& changes);
  // Without an exit, it is no longer watched.
  void end(const TargetExit* exit, RecordChanges& changes);

  // Its rows as they would be saved now.
  void put_current(RecordRows& rows, bool with_history) const;

 private:
  // The history since the last save.
  struct Tail {
    HistoryMerger steps;
    double since = 0;
    double until = 0;
  };

  void save(RecordRows& rows);
  void describe_life(const Facts& facts, const Figures& figures);
  void add_to_history(const Facts& facts, const Settings& settings, const Figures& figures, RecordRows& rows);

  RecordedLife life_;
  double recorded_until_;  // by an earlier server
  IncidentTracker incidents_;
  AttachmentPicker picker_;
  SavePace pace_;
  std::optional<Tail> tail_;
};

}  // namespace jvmpulse
