#pragma once

#include <optional>

#include "durations.h"
#include "status.h"

namespace jvmpulse {

// CPU time used within a stretch of wall time.
struct DutyInterval {
  Nanos cpu{};
  Nanos wall{};

  double duty() const;
};

// The share of wall time that one thread spends on a CPU.
class DutyCycle {
 public:
  // Readings less than `period` after the last accepted one are ignored. `at` and `cpu` are the baseline.
  DutyCycle(Nanos period, Nanos at, Nanos cpu) : period_(period), baseline_(Baseline{at, cpu}) {}

  // Takes the thread's cumulative CPU time. True if the reading was accepted.
  bool read(Nanos at, Nanos cpu);
  void fail();

  Status status() const;
  // The newest two intervals. One that cannot be true, as with more CPU than wall time, is empty.
  const std::optional<DutyInterval>& last() const { return last_; }
  const std::optional<DutyInterval>& previous() const { return previous_; }
  // The duty over those of the two that lie within `window` of `now`. A silence counts as sleep.
  std::optional<double> windowed(Nanos now, Nanos window) const;

 private:
  struct Baseline {
    Nanos at;
    Nanos cpu;
  };

  Nanos period_;
  std::optional<Baseline> baseline_;
  std::optional<DutyInterval> last_;
  std::optional<DutyInterval> previous_;
};

}  // namespace jvmpulse
