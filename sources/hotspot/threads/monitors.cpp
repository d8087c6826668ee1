#include "sources/hotspot/threads/monitors.h"

#include <algorithm>
#include <utility>

namespace jvmpulse::hotspot {

Monitors::Monitors(MemoryReader& memory, const VmTables& tables, JavaHeap& heap)
    : memory_(memory),
      heap_(heap),
      owner_(tables.field({"ObjectMonitor::_owner"})),
      object_(tables.field({"ObjectMonitor::_object"})),
      // The tables give this field no type. It became a handle when monitors left the list of blocks.
      object_is_handle_(!tables.find({"ObjectSynchronizer::gBlockList", "ObjectSynchronizer::g_block_list"})),
      owner_is_id_(tables.find({"JavaThread::_monitor_owner_id"}).has_value()),
      anonymous_(tables.find_constant({"ObjectMonitor::ANONYMOUS_OWNER"})),
      stack_locker_(tables.find({"ObjectMonitor::_stack_locker"})) {
  if (const auto at = tables.find({"JavaThread::_lock_stack"})) {
    lock_stack_ = {*at, tables.size_of({"LockStack"}), tables.field({"LockStack::_top"}),
                   tables.field({"LockStack::_base[0]"})};
    expect(lock_stack_->size <= MemoryReader::kPageSize, "a lock stack is too large",
           Reason::kUnknownVmLayout);
  }
}

void Monitors::begin_tick() {
  before_ = std::exchange(now_, {});
  by_stack_.clear();
  by_id_.clear();
  by_locked_object_.reset();
}

const Result<AwaitedLock>& Monitors::read(Address monitor, const WatchedThreads& threads) {
  if (const auto known = now_.find(monitor); known != now_.end()) return known->second;
  return now_[monitor] = attempt([&] {
           AwaitedLock lock{.identity = monitor, .holder = holder_of(monitor, threads)};
           lock.type = attempt([&] { return type_of(monitor); }).optional().value_or("");
           heap_.references().expect_undisturbed();
           if (lock.type.empty()) lock.type = last_known(monitor).type;
           return lock;
         });
}

AwaitedLock Monitors::last_known(Address monitor) const {
  const auto before = before_.find(monitor);
  return before != before_.end() && before->second ? *before->second : AwaitedLock{};
}

Reference Monitors::object_of(Address monitor) const {
  const Address stored = memory_.pointer(monitor + object_);
  return heap_.references().from_root(object_is_handle_ ? memory_.pointer(stored) : stored);
}

std::string Monitors::type_of(Address monitor) const {
  const JavaObject lock = heap_.object(object_of(monitor));
  // An old copy serves if its header leads back to the monitor, but for the two bits that tag it.
  if (lock.at.is_doubtful && value_at<Address>(lock.head, 0) >> 2 != monitor >> 2) return "";
  if (lock.type->name != "java.lang.Class") return lock.type->name;
  return heap_.classes().at(heap_.mirrored_by(lock))->name + ".class";
}

Address Monitors::holder_of(Address monitor, const WatchedThreads& threads) {
  const std::uint64_t owner = memory_.pointer(monitor + owner_);
  if (owner == 0) return 0;
  const auto last = threads.find(last_known(monitor).holder);
  const auto by_stack = [&](Address place) {
    return last != threads.end() && last->second.probe.has_in_stack(place) ? last->first
                                                                           : holder_by_stack(place, threads);
  };
  if (owner != anonymous_) {
    if (!owner_is_id_) return threads.contains(owner) ? owner : by_stack(owner);
    return last != threads.end() && last->second.probe.owner_id == owner ? last->first
                                                                         : holder_by_id(owner, threads);
  }
  // The holder took the lock before it became a monitor, and has not yet noticed.
  if (const Address place = stack_locker_ ? memory_.pointer(monitor + *stack_locker_) : 0)
    return by_stack(place);
  const Reference object = object_of(monitor);
  const Address holder =
      holder_by_lock_stack(object.address, last != threads.end() ? last->first : 0, threads);
  if (holder != 0 || memory_.pointer(monitor + owner_) != owner) return holder;
  expect(!object.is_doubtful, "ZGC may have moved a lock", Reason::kObjectsMoving);
  // Where owners have ids, a virtual thread takes its lock stack along when it is unmounted.
  expect(owner_is_id_, "a monitor's holder was not found");
  return kUnmounted;
}

Address Monitors::holder_by_stack(Address place, const WatchedThreads& threads) {
  if (by_stack_.empty()) {
    for (const auto& [address, thread] : threads) by_stack_[thread.probe.stack_base] = address;
  }
  const auto above = by_stack_.lower_bound(place);
  const auto thread = above == by_stack_.end() ? threads.end() : threads.find(above->second);
  return thread != threads.end() && thread->second.probe.has_in_stack(place) ? thread->first : 0;
}

Address Monitors::holder_by_id(std::uint64_t id, const WatchedThreads& threads) {
  if (by_id_.empty()) {
    for (const auto& [address, thread] : threads) by_id_[thread.probe.owner_id] = address;
  }
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : kUnmounted | id;
}

Address Monitors::holder_by_lock_stack(Address object, Address likeliest, const WatchedThreads& threads) {
  if (likeliest != 0 && read_lock_stacks({likeliest}).contains(object)) return likeliest;
  if (!by_locked_object_) {
    std::vector<Address> all;
    all.reserve(threads.size());
    for (const auto& [address, thread] : threads) all.push_back(address);
    by_locked_object_ = read_lock_stacks(all);
  }
  const auto found = by_locked_object_->find(object);
  return found == by_locked_object_->end() ? 0 : found->second;
}

std::map<Address, Address> Monitors::read_lock_stacks(const std::vector<Address>& threads) const {
  std::map<Address, Address> holders;
  if (!lock_stack_) return holders;
  std::vector<Extent> extents;
  extents.reserve(threads.size());
  for (const Address thread : threads) extents.push_back({thread + lock_stack_->at, lock_stack_->size});
  memory_.gather(extents, [&](std::size_t index, std::string_view stack) {
    // The top is counted in bytes from the start of the thread.
    const std::uint64_t top = value_at<std::uint32_t>(stack, lock_stack_->top) - lock_stack_->at;
    for (std::uint64_t entry = lock_stack_->base; top <= stack.size() && entry < top;
         entry += sizeof(Address)) {
      holders[heap_.references().from_stack(value_at<Address>(stack, entry))] = threads[index];
    }
  });
  return holders;
}

}  // namespace jvmpulse::hotspot
