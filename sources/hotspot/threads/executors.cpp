#include "sources/hotspot/threads/executors.h"

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

std::string without_last_number(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t last = name.find_last_of(kDigits);
  if (last == std::string_view::npos) return std::string(name);
  const std::size_t first = name.find_last_not_of(kDigits, last) + 1;
  return std::string(name.substr(0, first)).append(name.substr(last + 1));
}

}  // namespace

void Executors::update(Address thread, std::string_view name, const WorkerReading& worker) {
  auto member = members_.find(thread);
  // A worker stays with its executor, whatever names it takes for its tasks.
  if (member == members_.end()) {
    const std::string key = without_last_number(name);
    if (groups_.size() >= kMostExecutors && !groups_.contains(key)) return;
    const auto group = groups_.try_emplace(key).first;
    group->second.members.insert(thread);
    group->second.has_changed = true;
    member = members_.emplace(thread, Member{group}).first;
  }
  Group& group = member->second.group->second;
  group.busy += static_cast<int>(worker.is_busy) - static_cast<int>(member->second.is_busy);
  group.has_finished_tasks = group.has_finished_tasks || worker.has_finished_tasks;
  member->second.is_busy = worker.is_busy;
}

void Executors::remove(Address thread) {
  const auto member = members_.find(thread);
  if (member == members_.end()) return;
  Group& group = member->second.group->second;
  group.busy -= static_cast<int>(member->second.is_busy);
  group.members.erase(thread);
  group.has_changed = true;
  if (group.members.empty()) groups_.erase(member->second.group);
  members_.erase(member);
}

bool Executors::speaks_for_one(Address thread) const {
  const auto member = members_.find(thread);
  return member != members_.end() && *member->second.group->second.members.begin() == thread;
}

void Executors::describe(Address speaker, const Executor& executor) {
  Group& group = members_.at(speaker).group->second;
  group.described = executor;
  group.has_changed = false;
}

std::vector<Address> Executors::speakers_due() const {
  std::vector<Address> speakers;
  for (const auto& [key, group] : groups_) {
    if (group.has_changed || group.busy > 0 || group.described->queued > 0) {
      speakers.push_back(*group.members.begin());
    }
  }
  return speakers;
}

std::vector<Executor> Executors::list(const WatchedThreads& threads) const {
  std::vector<Executor> executors;
  for (const auto& [key, group] : groups_) {
    if (!group.described) continue;
    Executor executor = *group.described;
    const auto members = static_cast<int>(group.members.size());
    // Far more or fewer than it counts itself: the names have not told executors apart.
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
