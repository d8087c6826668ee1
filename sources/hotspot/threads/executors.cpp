#include "sources/hotspot/threads/executors.h"

#include <algorithm>
#include <utility>

namespace jvmpulse::hotspot {

void Executors::update(Address thread, const WorkerReading& worker, std::uint32_t collections) {
  if (std::exchange(collections_, collections) != collections || by_address_.size() > 2 * members_.size()) {
    by_address_.clear();
  }
  GroupId& there = by_address_[worker.executor];
  const auto [entry, is_new] = members_.try_emplace(thread);
  Member& member = entry->second;
  if (!groups_.contains(there)) there = is_new ? ++last_id_ : member.group;
  Group& group = groups_[there];
  if (is_new) {
    member.group = there;
    group.members.insert(thread);
    group.has_changed = true;
  } else if (member.group != there) {
    merge(member.group, there);
  }
  group.busy += static_cast<int>(worker.is_busy) - static_cast<int>(member.is_busy);
  group.has_finished_tasks = group.has_finished_tasks || worker.has_finished_tasks;
  member.is_busy = worker.is_busy;
}

void Executors::merge(GroupId from, GroupId into) {
  auto node = groups_.extract(from);
  Group& merged = node.mapped();
  Group& group = groups_.at(into);
  for (const Address thread : merged.members) members_.at(thread).group = into;
  group.members.merge(merged.members);
  group.busy += merged.busy;
  group.has_finished_tasks = group.has_finished_tasks || merged.has_finished_tasks;
  group.has_changed = true;
  if (!group.described) group.described = merged.described;
}

void Executors::remove(Address thread) {
  const auto member = members_.find(thread);
  if (member == members_.end()) return;
  Group& group = groups_.at(member->second.group);
  group.busy -= static_cast<int>(member->second.is_busy);
  group.members.erase(thread);
  group.has_changed = true;
  if (group.members.empty()) groups_.erase(member->second.group);
  members_.erase(member);
}

bool Executors::speaks_for_one(Address thread) const {
  const auto member = members_.find(thread);
  return member != members_.end() && *groups_.at(member->second.group).members.begin() == thread;
}

void Executors::describe(Address speaker, const Executor& executor) {
  Group& group = groups_.at(members_.at(speaker).group);
  group.described = executor;
  group.has_changed = false;
  // Its other workers may be in a group that has been idle, and so unread, since before the last collection.
  if (std::exchange(group.is_new, false) &&
      static_cast<std::size_t>(executor.workers) > group.members.size()) {
    for (auto& [id, other] : groups_) other.has_changed = true;
  }
}

std::vector<Address> Executors::take_speakers_due() {
  std::vector<Address> speakers;
  auto next = groups_.upper_bound(last_turn_);
  for (std::size_t left = groups_.size(); left > 0 && speakers.size() < kMostSpeakersPerTick;
       --left, ++next) {
    if (next == groups_.end()) next = groups_.begin();
    const Group& group = next->second;
    const bool lacks_members =
        group.described && static_cast<std::size_t>(group.described->workers) > group.members.size();
    if (group.has_changed || group.busy > 0 || lacks_members || group.described->queued > 0) {
      speakers.push_back(*group.members.begin());
    }
    last_turn_ = next->first;
  }
  return speakers;
}

std::vector<Executor> Executors::list(const WatchedThreads& threads) const {
  std::vector<Executor> executors;
  for (const auto& [key, group] : groups_) {
    if (!group.described) continue;
    Executor executor = *group.described;
    const auto members = static_cast<int>(group.members.size());
    // Far more or fewer than it counts itself: its workers have not all been matched to it.
    if (members > executor.most_workers.value_or(members) || 2 * members <= executor.workers) {
      executor.most_workers.reset();
      executor.queued.reset();
    }
    executor.member = threads.at(*group.members.begin()).label();
    executor.workers = members;
    executor.busy = group.busy;
    executor.has_finished_tasks = group.has_finished_tasks;
    executors.push_back(std::move(executor));
  }
  return executors;
}

}  // namespace jvmpulse::hotspot
