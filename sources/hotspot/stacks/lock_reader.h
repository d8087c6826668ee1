#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "sources/hotspot/stacks/frame_walker.h"
#include "sources/hotspot/stacks/seen_thread.h"
#include "sources/hotspot/threads/monitors.h"

namespace jvmpulse::hotspot {

// The locks of a thread dump: those that frames hold, and those that threads wait for. Of a locked object it
// reads only the address and the class.
class LockReader {
 public:
  LockReader(MemoryReader& memory, const VmTables& tables, JavaHeap& heap);

  void begin_batch();

  // These add to `held`. A lock that they cannot tell has the address 0.
  ReadLock on_stack(std::vector<HeldMonitor>& held);
  ReadLock in_chunk(std::vector<HeldMonitor>& held);

  // The name of a class as it is now, whatever may have been unloaded.
  const std::string& name_of(Address klass);
  Reference object_of(Address monitor) const { return monitors_.object_of(monitor); }

  // Each sets what `thread` waits for.
  void wait_for_monitor(Address monitor, LockWait::Kind kind, const WatchedThreads& all, SeenThread& thread);
  void wait_for_blocker(const JavaObject& parked, SeenThread& thread);

 private:
  JavaLock lock_of(const JavaObject& object);
  JavaLock held_at(Reference reference);
  JavaLock read_on_stack(std::uint64_t stored, StoredAs form);
  JavaLock read_in_chunk(std::uint64_t stored, StoredAs form);

  JavaHeap& heap_;
  Monitors monitors_;
  std::unordered_map<Address, std::string> names_;  // of this batch
};

// A thread's top frame lists the monitor that it waits to enter as its newest. Takes that off, and gives it.
std::optional<JavaLock> take_awaited_monitor(std::vector<HeldMonitor>& held);
void drop_unknown_locks(std::vector<HeldMonitor>& held);

}  // namespace jvmpulse::hotspot
