#pragma once

#include <map>
#include <set>

#include "sources/hotspot/threads/watched_thread.h"

namespace jvmpulse::hotspot {

// The workers of each ThreadPoolExecutor. An executor's address changes as it is moved, so two groups of
// workers are one once both are seen at one address between two collections. One worker speaks for its group.
class Executors {
 public:
  static constexpr std::size_t kMostSpeakersPerTick = 256;

  // `collections` is the JVM's count of them when the worker was read.
  void update(Address thread, const WorkerReading& worker, std::uint32_t collections);
  void remove(Address thread);
  bool speaks_for_one(Address thread) const;
  // Takes the figures that its speaker has read.
  void describe(Address speaker, const Executor& executor);

  // The speakers of those that are at work, or of which nothing is known. Too many take turns.
  std::vector<Address> take_speakers_due();
  std::vector<Executor> list(const WatchedThreads& threads) const;

 private:
  using GroupId = std::uint64_t;
  struct Group {
    std::set<Address> members;
    int busy = 0;
    bool has_finished_tasks = false;
    bool has_changed = true;
    bool is_new = true;
    std::optional<Executor> described;
  };
  struct Member {
    GroupId group = 0;
    bool is_busy = false;
  };

  void merge(GroupId from, GroupId into);

  std::map<GroupId, Group> groups_;
  std::unordered_map<Address, Member> members_;
  std::unordered_map<Address, GroupId> by_address_;
  std::uint32_t collections_ = 0;  // for which by_address_ holds
  GroupId last_id_ = 0;
  GroupId last_turn_ = 0;
};

}  // namespace jvmpulse::hotspot
