#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "findings/paused_stretches.h"
#include "findings/rule.h"

namespace jvmpulse {

// Asks the rules about each moment of a replayed log, and remembers all that held, as it read at its worst.
class LogReview {
 public:
  // Gives `findings` as of this tick's last moment, and `past_findings` so far.
  void update(Figures& figures);

 private:
  struct Record {
    PastFinding past;
    Diagnosis newest;
    bool evidence_changed = false;
    StampedSymptoms worst_moment;
    WorstStretch worst_stretch;
  };

  void note(std::size_t row, std::optional<Diagnosis> diagnosis, const StampedSymptoms& moment);
  static PastFinding at_its_worst(const Rule& rule, const Record& record, Figures& then);

  RecentPauses recent_pauses_;
  std::map<std::size_t, Record> records_;  // by row
};

}  // namespace jvmpulse
