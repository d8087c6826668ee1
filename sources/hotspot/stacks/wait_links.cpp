#include "sources/hotspot/stacks/wait_links.h"

#include <algorithm>
#include <map>
#include <set>

#include "sources/hotspot/threads/lock_graph.h"

namespace jvmpulse::hotspot {
namespace {

// The thread whose frames hold each monitor; 0 if several seem to.
std::map<Address, std::int64_t> holders_by_frames(const std::vector<SeenThread>& threads) {
  std::map<Address, std::int64_t> holders;
  for (const SeenThread& thread : threads) {
    const ThreadStack& shown = thread.shown;
    if (!shown.stack || shown.stack->empty()) continue;
    // A thread in Object.wait() has let go of one of its monitors.
    const JavaMethod& top = *shown.stack->front().method;
    const bool is_in_wait = top.class_name == "java.lang.Object" && top.name.starts_with("wait");
    if (is_in_wait && !shown.waits_for) continue;
    for (const auto& [frame, lock] : shown.held_monitors) {
      if (shown.waits_for && shown.waits_for->lock.address == lock.address && is_in_wait) continue;
      auto& holder = holders.emplace(lock.address, shown.java_id).first->second;
      if (holder != shown.java_id) holder = 0;
    }
  }
  return holders;
}

std::map<std::int64_t, const SeenThread*> by_java_id(const std::vector<SeenThread>& threads) {
  std::map<std::int64_t, const SeenThread*> found;
  for (const SeenThread& thread : threads) found[thread.shown.java_id] = &thread;
  return found;
}

}  // namespace

void link_owners(std::vector<SeenThread>& threads) {
  std::map<Address, std::int64_t> running_on;
  for (const SeenThread& thread : threads) {
    if (thread.native != 0 && thread.shown.carries == 0) running_on[thread.native] = thread.shown.java_id;
  }
  const auto holders = holders_by_frames(threads);
  for (SeenThread& thread : threads) {
    auto& wait = thread.shown.waits_for;
    if (!wait || wait->owner) continue;
    std::int64_t owner = 0;
    if (const auto found = running_on.find(thread.holder); found != running_on.end()) {
      owner = found->second;
    } else if (wait->kind == LockWait::Kind::kEnterMonitor && holders.contains(wait->lock.address)) {
      owner = holders.at(wait->lock.address);
    }
    if (owner != 0 && owner != thread.shown.java_id) wait->owner = owner;
  }
}

std::vector<WaitCycle> find_wait_cycles(const std::vector<SeenThread>& threads) {
  std::map<std::uint64_t, std::uint64_t> owners;
  std::set<std::uint64_t> waiters;
  for (const SeenThread& thread : threads) {
    const ThreadStack& shown = thread.shown;
    // A wait with a timeout ends by itself.
    if (!shown.waits_for || !shown.waits_for->owner || shown.state == JavaState::kTimedWaiting) continue;
    const auto id = static_cast<std::uint64_t>(shown.java_id);
    owners[id] = static_cast<std::uint64_t>(*shown.waits_for->owner);
    waiters.insert(id);
  }
  std::vector<WaitCycle> cycles;
  for (const auto& ids : find_cycles(waiters, [&](std::uint64_t id) { return owners[id]; })) {
    WaitCycle& cycle = cycles.emplace_back(ids.begin(), ids.end());
    std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());
  }
  std::ranges::sort(cycles);
  return cycles;
}

void keep_standing_cycles(std::vector<WaitCycle>& cycles, const std::vector<SeenThread>& first,
                          const std::vector<SeenThread>& later) {
  const std::vector<WaitCycle> again = find_wait_cycles(later);
  const auto before = by_java_id(first);
  const auto now = by_java_id(later);
  const auto has_run = [&](std::int64_t id) {
    const ThreadProbe& was = before.at(id)->probe;
    const ThreadProbe& is = now.at(id)->probe;
    return was.last_frame != is.last_frame || was.awaited_monitor != is.awaited_monitor;
  };
  std::erase_if(cycles, [&](const WaitCycle& cycle) {
    return !std::ranges::binary_search(again, cycle) || std::ranges::any_of(cycle, has_run);
  });
}

bool has_unknown_wait(const std::vector<SeenThread>& threads) {
  return std::ranges::any_of(threads, [](const SeenThread& thread) {
    const ThreadStack& shown = thread.shown;
    return shown.virtual_state == VirtualState::kBlocked && !shown.waits_for &&
           !shown.stack.failed_with(Reason::kThreadRuns);
  });
}

}  // namespace jvmpulse::hotspot
