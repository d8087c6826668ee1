#pragma once

#include <map>

#include "sources/hotspot/threads/watched_thread.h"

namespace jvmpulse::hotspot {

// The monitors of `synchronized` for which threads wait: of what class each is, and who holds it.
class Monitors {
 public:
  Monitors(MemoryReader& memory, const VmTables& tables, JavaHeap& heap);

  // Call once a tick, before read().
  void begin_tick();
  // Each monitor is read once a tick.
  const Result<AwaitedLock>& read(Address monitor, const WatchedThreads& threads);
  Reference object_of(Address monitor) const;

 private:
  struct LockStack {
    std::uint64_t at, size, top, base;
  };

  AwaitedLock last_known(Address monitor) const;
  std::string type_of(Address monitor) const;
  Address holder_of(Address monitor, const WatchedThreads& threads);
  Address holder_by_stack(Address place, const WatchedThreads& threads);
  Address holder_by_id(std::uint64_t id, const WatchedThreads& threads);
  Address holder_by_lock_stack(Address object, Address likeliest, const WatchedThreads& threads);
  // The thread that has each object on its lock stack.
  std::map<Address, Address> read_lock_stacks(const std::vector<Address>& threads) const;

  MemoryReader& memory_;
  JavaHeap& heap_;
  std::uint64_t owner_, object_;
  bool object_is_handle_, owner_is_id_;
  std::optional<std::uint64_t> anonymous_, stack_locker_;
  std::optional<LockStack> lock_stack_;
  std::map<Address, Result<AwaitedLock>> now_, before_;
  // Threads by the base of their stack, by their id, and by the objects on their lock stacks. Each is made at
  // most once a tick, when the last holder of a monitor is not its holder now.
  std::map<Address, Address> by_stack_, by_id_;
  std::optional<std::map<Address, Address>> by_locked_object_;
};

}  // namespace jvmpulse::hotspot
