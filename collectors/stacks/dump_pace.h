#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "engines/durations.h"
#include "model/stack_figures.h"
#include "model/thread_figures.h"

namespace jvmpulse {

// How much a new dump would tell, least first.
enum class DumpNeed : std::uint8_t {
  kAsleep,   // no thread of the application has run since the last one
  kQuiet,    // they have hardly run
  kSteady,   // they work as they did before it, and none is a virtual thread or an event loop
  kBusy,     // they work or just did, or some have come or gone
  kChanged,  // a pool is new or its states have changed, or work piles up
  kTrouble,  // something that a dump has shown goes on
  kDoubt,    // the next one confirms or refutes a sign of trouble
};

// The time from one dump to the next, after one that took `cost` of CPU time.
Nanos rest_between_dumps(DumpNeed need, Nanos cost);

// Counts that rise when work piles up.
struct WorkInHand {
  int busy_workers = 0;      // of all executors
  int peer_connections = 0;  // to the busiest peer
  bool has_waiting_requests = false;
  bool has_unchecked_waits = false;  // of virtual threads, which may be in a deadlock
};

// Works out that need from what is read at each tick anyway.
class DumpNeedWatch {
 public:
  void start_from(const ThreadFigures& threads, WorkInHand work, Nanos now);
  DumpNeed update(const DumpFigures& dump, const ThreadFigures& threads, WorkInHand work, Nanos now);
  // Whether the threads differed from the last dump at the last update.
  bool sees_change() const { return differs_since_.has_value(); }

 private:
  using States = std::array<int, kJavaStateNames.size()>;

  bool has_changed(const DumpFigures& dump, const ThreadFigures& threads, WorkInHand work) const;

  std::map<PoolId, States> states_;
  WorkInHand work_;
  int threads_ = 0;
  double cpu_seconds_ = 0;
  double cores_ = 0;
  bool has_changed_pace_ = false;
  Nanos started_{};
  std::optional<Nanos> differs_since_;
  bool has_worked_ = false;
  bool had_worked_ = false;  // before the last dump
};

}  // namespace jvmpulse
