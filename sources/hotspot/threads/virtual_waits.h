#pragma once

#include <map>

#include "sources/hotspot/threads/lock_graph.h"
#include "sources/hotspot/threads/virtual_thread_sets.h"

namespace jvmpulse::hotspot {

// Whether virtual threads could be in a deadlock. One that is not mounted leaves no sign of having run, and
// does not say which monitor it waits for, so no cycle through it can be proved. But a deadlock takes a
// thread that waits, with no timeout, for one that does so too, sweep after sweep. Without such a pair there
// is none.
class VirtualWaits {
 public:
  using Time = std::chrono::nanoseconds;

  VirtualWaits(MemoryReader& memory, const HotSpotJvm& jvm);

  // Why a deadlock cannot be ruled out; empty if it can. `platform` are the waits of the platform threads.
  std::optional<Problem> read(Time now, const std::vector<LongWait>& platform);

 private:
  // A waiter and the holder of its lock, or a monitor and its owner.
  using Link = std::pair<Address, Address>;

  bool sweep(const JavaObject& states, std::size_t budget);
  void finish_sweep(Time now, const std::vector<LongWait>& platform);
  std::vector<Link> links_between_waiters(const std::vector<LongWait>& platform) const;
  std::vector<Link> monitors_held_by_waiters(const std::vector<LongWait>& platform);
  std::optional<Problem> verdict(Time now) const;

  MemoryReader& memory_;
  const VmTables& tables_;
  JavaHeap heap_;
  ClassSearch classes_;
  VirtualThreadSets sets_;

  std::map<Address, LongWait> waits_;  // of the sweep under way; one for a monitor has no lock and no holder
  std::map<Link, int> streaks_;        // in how many sweeps in a row each link was seen
  bool first_sweep_met_waits_ = false;
  int sweeps_ = 0;  // counted only until a streak can be long enough
  std::optional<Time> sweep_began_at_;
  Time stepped_at_{};
  Time due_{};
  std::optional<Problem> unlisted_;
  std::optional<Problem> last_failure_;
};

}  // namespace jvmpulse::hotspot
