#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/backoff.h"
#include "base/clock.h"
#include "sources/jvm/gclog/locate/given_files.h"
#include "sources/jvm/gclog/locate/log_slot.h"

namespace jvmpulse {

// A watched process, as far as --gc-log is concerned.
struct LogClaimant {
  std::shared_ptr<const Process> process;
  bool chosen_by_user = false;        // by pid or pattern, not merely found
  std::vector<std::string> patterns;  // those that apply to it
  std::shared_ptr<LogSlot> slot;
};

// A log that no watched process writes, or a pattern that matches none yet. It is a target of its own.
struct UnownedLog {
  std::string name;
  std::shared_ptr<LogSlot> slot;  // the same for as long as it is the same log
};

// Decides whose the logs of --gc-log are. A log and a process are paired, for that process's life, if each is
// the other's one best match. Every other log is a target of its own.
class LogAssigner {
 public:
  explicit LogAssigner(MonotonicClock clock = steady_now) : now_(std::move(clock)) {}

  // Fills the claimants' slots. Only the logs of `common_patterns` can become targets of their own.
  std::vector<UnownedLog> assign(const std::vector<std::string>& common_patterns,
                                 const std::vector<LogClaimant>& claimants);

 private:
  struct Pattern {
    explicit Pattern(const std::string& text) : files(text) {}

    GivenFiles files;
    Result<std::vector<GivenLog>> logs;  // kept while nothing matches: a deleted log may still be written
    std::vector<const LogClaimant*> claimants;

    bool is_meant_for_one() const { return claimants.size() == 1 && claimants.front()->chosen_by_user; }
  };
  struct Owner {
    std::shared_ptr<LogSlot> slot;  // null once it has ended: the log then waits for its successor
    LocatedLog log;
    bool is_trace = false;
  };
  using Scene = std::pair<std::set<std::string>, std::set<std::shared_ptr<LogSlot>>>;  // logs and processes

  Scene refresh(const std::vector<std::string>& common_patterns, const std::vector<LogClaimant>& claimants);
  void pair_up();
  bool are_both_free(const GivenLog& log, const LogClaimant& claimant) const;
  void fill_slot(const LogClaimant& claimant) const;
  std::vector<UnownedLog> unowned(const std::vector<std::string>& common_patterns);

  std::map<std::string, Pattern> patterns_;
  std::map<std::string, Owner> owners_;                          // by the log's key
  std::map<std::string, std::shared_ptr<LogSlot>> own_targets_;  // by the log's key, or the pattern
  Scene scene_;
  MonotonicClock now_;
  Backoff pairing_;
};

}  // namespace jvmpulse
