#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "findings/rule.h"

namespace jvmpulse {

// Asks the rules about each moment of a replayed log, and remembers all that held.
class LogReview {
 public:
  // Gives `findings` as of this tick's last moment, and `past_findings` so far.
  void update(Figures& figures);

 private:
  struct Record {
    PastFinding past;
    Diagnosis newest;
    std::size_t moments = 0;  // of the newest stretch
    std::size_t most_moments = 0;
  };

  void note(std::size_t row, std::optional<Diagnosis> diagnosis, const LogMoment& stamp);

  std::map<std::size_t, Record> records_;  // by row
};

}  // namespace jvmpulse
