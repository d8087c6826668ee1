#pragma once

#include <map>
#include <set>

#include "sources/hotspot/threads/watched_thread.h"

namespace jvmpulse::hotspot {

// The workers of each ThreadPoolExecutor. An executor's address changes as it is moved, so workers are taken
// to share one if their names differ only in the last number. One of them speaks for it.
class Executors {
 public:
  static constexpr std::size_t kMostExecutors = 1024;

  void update(Address thread, std::string_view name, const WorkerReading& worker);
  void remove(Address thread);
  bool speaks_for_one(Address thread) const;
  // Takes the figures that its speaker has read.
  void describe(Address speaker, const Executor& executor);

  // The speakers of those that are at work, or of which nothing is known.
  std::vector<Address> speakers_due() const;
  std::vector<Executor> list(const WatchedThreads& threads) const;

 private:
  struct Group {
    std::set<Address> members;
    int busy = 0;
    bool has_finished_tasks = false;
    bool has_changed = true;
    std::optional<Executor> described;
  };
  using Groups = std::map<std::string, Group>;
  struct Member {
    Groups::iterator group;
    bool is_busy = false;
  };

  Groups groups_;
  std::unordered_map<Address, Member> members_;
};

}  // namespace jvmpulse::hotspot
