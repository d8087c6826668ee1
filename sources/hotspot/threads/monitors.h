#pragma once

#include <map>
#include <set>

#include "sources/hotspot/threads/watched_thread.h"

namespace jvmpulse::hotspot {

// The monitors of `synchronized` for which threads wait: of what class each is, and who holds it.
class Monitors {
 public:
  Monitors(MemoryReader& memory, const VmTables& tables, JavaHeap& heap);

  // Call once a tick, before read().
  void begin_tick();
  // Each monitor is read once a tick. A holder is first looked for among the `likely` threads.
  const Result<AwaitedLock>& read(Address monitor, const WatchedThreads& threads,
                                  const std::set<Address>& likely);

 private:
  struct LockStack {
    std::uint64_t at, size, top, base;
  };

  AwaitedLock last_known(Address monitor) const;
  Reference object_of(Address monitor) const;
  std::string type_of(Address monitor) const;
  Address holder_of(Address monitor, const WatchedThreads& threads, const std::set<Address>& likely) const;
  Address holder_by_lock_stack(Address object, const std::vector<Address>& threads) const;

  MemoryReader& memory_;
  JavaHeap& heap_;
  std::uint64_t owner_, object_;
  bool object_is_handle_, owner_is_id_;
  std::optional<std::uint64_t> anonymous_, stack_locker_;
  std::optional<LockStack> lock_stack_;
  std::map<Address, Result<AwaitedLock>> now_, before_;
};

}  // namespace jvmpulse::hotspot
