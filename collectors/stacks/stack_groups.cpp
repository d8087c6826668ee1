#include "collectors/stacks/stack_groups.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "collectors/stacks/known_frames.h"
#include "collectors/threads/thread_names.h"

namespace jvmpulse {
namespace {

bool is_same_frame(const StackFrame& one, const StackFrame& other) {
  return one.line == other.line &&
         (one.method == other.method ||
          (one.method->name == other.method->name && one.method->class_name == other.method->class_name));
}

bool do_the_same(const ThreadStack& one, const ThreadStack& other) {
  if (one.state != other.state || one.virtual_state != other.virtual_state) return false;
  if ((one.carries == 0) != (other.carries == 0)) return false;
  if (!one.stack) return other.stack.failed_with(one.stack.problem().reason);
  return other.stack && std::ranges::equal(*one.stack, *other.stack, is_same_frame);
}

// Lines and the lengths of names tell nearly all stacks apart, and cost no reading of the names.
std::size_t hash_of_group(const PoolId& pool, const ThreadStack& thread) {
  constexpr std::size_t kPrime = 1099511628211U;
  std::size_t hash = std::hash<std::string>()(pool.name);
  if (!thread.stack) return hash;
  for (const StackFrame& frame : *thread.stack) {
    hash = (hash ^ static_cast<std::size_t>(frame.line)) * kPrime + frame.method->name.size();
  }
  return hash;
}

class StackGrouper {
 public:
  void add(PoolId pool, const ThreadStack& thread, double weight) {
    const std::size_t hash = hash_of_group(pool, thread);
    const auto [begin, end] = indices_.equal_range(hash);
    auto known = std::find_if(begin, end, [&](const auto& entry) {
      const StackGroup& group = groups_[entry.second];
      return group.pool == pool && do_the_same(group.first(), thread);
    });
    if (known == end) {
      known = indices_.emplace(hash, groups_.size());
      groups_.push_back({.pool = std::move(pool), .activity = activity_of(thread)});
    }
    groups_[known->second].threads.push_back(&thread);
    groups_[known->second].count += weight;
  }

  std::vector<StackGroup> largest_first() && {
    std::ranges::stable_sort(groups_, std::greater(), &StackGroup::count);
    return std::move(groups_);
  }

 private:
  std::vector<StackGroup> groups_;
  std::unordered_multimap<std::size_t, std::size_t> indices_;  // by hash
};

}  // namespace

std::vector<StackGroup> group_stacks(const ThreadDump& dump, const PoolOfThread& pool_of) {
  StackGrouper grouper;
  for (const ThreadStack& thread : dump.threads) grouper.add(pool_of(thread), thread, 1);
  if (const VirtualThreads* known = dump.known_virtual_threads()) {
    const VirtualThreads& all = *known;
    for (const ThreadStack& thread : all.sample) {
      grouper.add({.name = std::string(kVirtualPool)}, thread, thread.tid == 0 ? all.unmounted_weight : 1);
    }
  }
  return std::move(grouper).largest_first();
}

std::vector<StackGroup> group_stacks(const ThreadDump& dump, std::span<const ThreadRule> rules) {
  return group_stacks(dump, [&](const ThreadStack& thread) { return pool_of_thread(thread.name, rules); });
}

}  // namespace jvmpulse
