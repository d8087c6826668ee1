#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/hotspot/stacks/class_init_waits.h"
#include "sources/hotspot/stacks/stack_tools.h"
#include "sources/hotspot/threads/kernel_threads.h"

namespace jvmpulse::hotspot {

// One look at a platform thread.
struct PlatformReading {
  SeenThread thread;
  std::optional<SeenThread> mounted;  // the virtual thread that it carries
  bool is_carrier = false;
  std::optional<Problem> heap_unread;  // why it has only its stack and the kernel's name
  bool deserves_retry = false;         // it moved, or a collection began
};

// Reads platform threads while they run on. A thread that is not in Java code has an anchor, which names its
// last Java frame. Its stack is copied twice from there, and kept if the two copies are equal and the anchor
// never changed. What the heap says of it is read within the same anchor.
class PlatformStacks {
 public:
  PlatformStacks(StackTools& tools, KernelThreads& kernel);

  // Their JavaThreads, the oldest first. Throws if the list changes as it is read.
  std::vector<Address> list();
  void forget_list() { all_ = WatchedThreads(); }
  // Empty if it has ended.
  std::optional<PlatformReading> read(Address thread);

 private:
  struct Look;

  void read_heap(Look& look);
  void read_mounted(Look& look, const JavaObject& virtual_thread);
  void read_wait(const Look& look, const JavaObject& object, bool is_parked, SeenThread& thread);
  std::string copy_stack(const Look& look);
  JavaStack walk(Look& look);
  void share_out(Look& look, Result<JavaStack> stack);
  bool is_pinned(const Look& look);

  StackTools& tools_;
  KernelThreads& kernel_;
  NativeThreads native_;
  std::optional<ClassInitWaits> class_inits_;
  std::uint64_t size_, anchor_, waiting_monitor_, blocked_, in_native_;
  std::optional<std::uint64_t> virtual_thread_;
  WatchedThreads all_;  // only their probes, by which a monitor's owner is found
};

}  // namespace jvmpulse::hotspot
