#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "exporter/config/config.h"
#include "model/snapshot.h"

namespace jvmpulse {

// Logs what changes from one snapshot to the next: targets that come and go, findings that open and close,
// and what keeps a collector from working. A problem that lasts, or comes and goes, is logged once.
class ChangeLog {
 public:
  void note(const Snapshot& snapshot, const Config& config);

 private:
  using Logged = std::map<Reason, Nanos>;  // when each was last seen
  struct Known {
    std::string name;
    Logged logged;
    std::vector<Finding> findings;
  };

  static void note_findings(const std::vector<Finding>& findings, Known& known);
  static void note_problems(const std::string& whose, const Collected& collected, Nanos now, Logged& logged);

  std::map<std::uint64_t, Known> targets_;  // by id
  Logged machine_;
  bool said_waiting_ = false;
};

// One line: why a target ended, and how it was doing before.
std::string describe_end(const EndedTarget& ended);

// What would become a target: "a JVM", "pid 7 or a process that matches 'shop'".
std::string describe_wanted(const Config& config);

// At the level debug, logs a line for each pause or group of pauses that is new in this snapshot.
void log_pauses(const Snapshot& snapshot);

}  // namespace jvmpulse
