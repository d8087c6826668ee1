#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "collectors/sources/gclog/locate/log_slot.h"
#include "collectors/sources/gclog/locate/log_writer.h"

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

// Decides whose the logs of --gc-log are. A log goes to the process with the strongest claim, for that
// process's life, and to none on a tie. With no evidence, it goes to a process only if there is just that
// process and just that log.
class LogAssigner {
 public:
  // Fills the claimants' slots. Only the logs of `common_patterns` can become targets of their own.
  std::vector<UnownedLog> assign(const std::vector<std::string>& common_patterns,
                                 const std::vector<LogClaimant>& claimants);

 private:
  struct Pattern {
    explicit Pattern(const std::string& text) : files(text) {}

    GivenFiles files;
    // Kept while nothing matches, since a deleted log may still be written or come back.
    std::vector<GivenLog> logs;
    std::optional<Problem> problem;
  };
  struct Ownership {
    std::shared_ptr<LogSlot> slot;  // null once the owner has ended: the log then waits for its successor
    LocatedLog located;
    bool is_trace = false;
  };

  void refresh_patterns(const std::vector<std::string>& common_patterns,
                        const std::vector<LogClaimant>& claimants);
  void refresh_writers(const std::vector<LogClaimant>& claimants);
  void award(const std::string& pattern, const std::vector<LogClaimant>& claimants, LogClaim level);
  bool has_log(const LogClaimant& claimant, bool is_trace) const;
  void fill_slot(const LogClaimant& claimant, const std::vector<LogClaimant>& claimants) const;
  std::vector<UnownedLog> unowned(const std::vector<std::string>& common_patterns,
                                  const std::vector<LogClaimant>& claimants);

  std::map<std::string, Pattern> patterns_;
  std::map<std::shared_ptr<LogSlot>, LogWriter> writers_;
  std::map<std::string, Ownership> owners_;                      // by the log's key
  std::map<std::string, std::shared_ptr<LogSlot>> own_targets_;  // by the log's key, or the pattern
};

}  // namespace jvmpulse
