#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// Finds which processes are worth a full scan: new ones, and those that may have become something else, as a
// shell does when it execs java. On a busy host the old ones take turns, so that a tick stays cheap.
class ProcessScanner {
 public:
  // A young process is read in each scan, and an old one once in a round.
  static constexpr std::chrono::seconds kYoungFor{10};
  static constexpr std::chrono::seconds kLongestRound{20};
  static constexpr std::chrono::minutes kLongestBetweenListings{5};
  static constexpr int kMostPidsTried = 256;

  struct Sighting {
    int pid;
    TaskStat stat;
    bool was_refused = false;
  };

  explicit ProcessScanner(std::shared_ptr<const Host> host);

  // The pids of `settled` are left alone, and count as new when they leave it.
  Result<std::vector<Sighting>> scan(const std::set<int>& settled);
  // Whether a pid has been given out since the last scan, or a process is young.
  bool may_have_news();
  // Has the next scan report the process once more. False if it is too old for that.
  bool sight_again(int pid);
  // Its later sightings say so, until it becomes another program.
  void note_refused(int pid);
  // Makes every process new.
  void forget() {
    seen_.clear();
    kernel_threads_.clear();
    listed_at_.reset();
  }

 private:
  using Time = std::chrono::nanoseconds;

  struct Seen {
    TaskStat stat;  // when it was last reported
    Time young_until{};
    std::optional<Time> reported_at;
    std::optional<Time> cpu;  // when it was last read
    bool has_ended = false;
    bool wanted_again = false;
    bool was_refused = false;
  };

  std::optional<Problem> find_newcomers(const std::set<int>& settled);
  std::optional<int> read_newest_pid();
  std::optional<Problem> update_listing(const std::set<int>& settled);
  Result<TaskStat> read_stat(int pid, const Seen& seen) const;
  void visit(int pid, Seen& seen, std::vector<Sighting>& sightings) const;

  std::shared_ptr<const Host> host_;
  PolledFiles files_;
  std::map<int, Seen> seen_;
  std::set<int> kernel_threads_;
  std::set<int> settled_;
  bool knows_newest_pid_ = false;
  std::optional<int> newest_pid_;
  int given_out_before_ = 0;  // pids, between the two scans before this
  std::optional<Time> listed_at_;
  Time now_{};  // of the newest scan
  bool has_young_ = false;
  int next_turn_ = 0;
};

}  // namespace jvmpulse
