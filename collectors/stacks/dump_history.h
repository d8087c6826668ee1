#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "collectors/stacks/virtual_watch.h"
#include "sources/linux/sockets/connection_scan.h"
#include "sources/linux/threads/thread_activity.h"

namespace jvmpulse {

// What else is known of a JVM when a dump arrives.
struct DumpContext {
  PoolOfThread pool_of;
  int processors = 1;
  double carrier_cpu_seconds = 0;
  std::shared_ptr<const ConnectionScan> connections;  // may be null
  bool has_no_clients = false;                        // it listens on no port
};

// One dump is a moment, in which any thread may be anywhere. This finds what lasts from one to the next.
class DumpHistory {
 public:
  // At each tick: a thread that has run has not stood still.
  void note(const ThreadActivity& activity);
  void add(const ThreadDump& dump, const DumpContext& context);

  // Null before the first dump.
  const std::shared_ptr<const DumpFigures>& figures() const { return figures_; }

 private:
  struct Stay {
    std::size_t place_hash = 0;
    Nanos since{};
  };
  // By tid, which for a mounted virtual thread is its carrier's, and for any other by its negated id.
  using Stays = std::unordered_map<std::int64_t, Stay>;

  void follow(SeenCrowd& seen, Nanos at, std::set<std::string>& proposed) const;
  void time_stays(std::vector<SeenCrowd>& crowds, bool carriers_have_run, Nanos at);
  void look_for_leaks(std::vector<SeenCrowd>& crowds, Nanos at);
  const Crowd* last_of(const Crowd& crowd) const;
  void keep_leaders(std::vector<SeenCrowd>& crowds) const;

  std::shared_ptr<const DumpFigures> figures_;
  Nanos at_{};
  Stays stays_;
  double carrier_cpu_seconds_ = 0;
  std::unordered_map<std::int64_t, Nanos>
      borrowers_;                            // since when each has waited for a connection, by Java id
  std::set<std::string> proposed_subjects_;  // by the previous dump
  PinWatch pins_;
  PileWatch pile_;
};

}  // namespace jvmpulse
