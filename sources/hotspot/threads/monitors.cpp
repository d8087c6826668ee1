#include "sources/hotspot/threads/monitors.h"

#include <algorithm>
#include <utility>

namespace jvmpulse::hotspot {
namespace {

// Finding a holder may take a look at every thread.
constexpr std::size_t kMostMonitorsPerTick = 1024;
constexpr std::size_t kThreadsSearchedPerRead = 64;

template <typename Holds>
Address find_watched(const WatchedThreads& threads, Address likeliest, const Holds& holds) {
  if (const auto known = threads.find(likeliest); known != threads.end() && holds(known->second.probe)) {
    return likeliest;
  }
  const auto found = std::find_if(threads.begin(), threads.end(),
                                  [&](const auto& entry) { return holds(entry.second.probe); });
  return found == threads.end() ? 0 : found->first;
}

}  // namespace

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

void Monitors::begin_tick() { before_ = std::exchange(now_, {}); }

const Result<AwaitedLock>& Monitors::read(Address monitor, const WatchedThreads& threads,
                                          const std::set<Address>& likely) {
  if (const auto known = now_.find(monitor); known != now_.end()) return known->second;
  expect(now_.size() < kMostMonitorsPerTick, "over 1,024 monitors are contended", Reason::kTooLarge);
  return now_[monitor] = attempt([&] {
           memory_.charge(threads.size() / kThreadsSearchedPerRead);
           AwaitedLock lock{.identity = monitor, .holder = holder_of(monitor, threads, likely)};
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

Address Monitors::holder_of(Address monitor, const WatchedThreads& threads,
                            const std::set<Address>& likely) const {
  const Address last_holder = last_known(monitor).holder;
  const auto by_stack = [&](Address place) {
    return find_watched(threads, last_holder, [&](const ThreadProbe& thread) {
      return thread.stack_base - place < thread.stack_size;
    });
  };
  const std::uint64_t owner = memory_.pointer(monitor + owner_);
  if (owner == 0) return 0;
  if (owner != anonymous_) {
    if (!owner_is_id_) return threads.contains(owner) ? owner : by_stack(owner);
    return find_watched(threads, last_holder,
                        [&](const ThreadProbe& thread) { return thread.owner_id == owner; });
  }
  // The holder took the lock before it became a monitor, and has not yet noticed.
  if (const Address place = stack_locker_ ? memory_.pointer(monitor + *stack_locker_) : 0)
    return by_stack(place);
  const Address object = object_of(monitor).address;
  std::vector<Address> candidates;
  if (threads.contains(last_holder)) candidates.push_back(last_holder);
  if (const Address holder = holder_by_lock_stack(object, candidates)) return holder;
  if (const Address holder = holder_by_lock_stack(object, {likely.begin(), likely.end()})) return holder;
  candidates.clear();
  for (const auto& [address, thread] : threads) candidates.push_back(address);
  const Address holder = holder_by_lock_stack(object, candidates);
  expect(holder != 0 || memory_.pointer(monitor + owner_) != owner, "a monitor's holder was not found");
  return holder;
}

Address Monitors::holder_by_lock_stack(Address object, const std::vector<Address>& threads) const {
  if (!lock_stack_) return 0;
  std::vector<Extent> extents;
  extents.reserve(threads.size());
  for (const Address thread : threads) extents.push_back({thread + lock_stack_->at, lock_stack_->size});
  Address holder = 0;
  memory_.gather(extents, [&](std::size_t index, std::string_view stack) {
    // The top is counted in bytes from the start of the thread.
    const std::uint64_t top = value_at<std::uint32_t>(stack, lock_stack_->top) - lock_stack_->at;
    for (std::uint64_t entry = lock_stack_->base; top <= stack.size() && entry < top;
         entry += sizeof(Address)) {
      if (heap_.references().from_stack(value_at<Address>(stack, entry)) == object) holder = threads[index];
    }
  });
  return holder;
}

}  // namespace jvmpulse::hotspot
