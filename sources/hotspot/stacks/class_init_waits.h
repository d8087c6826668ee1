#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sources/hotspot/stacks/lock_reader.h"

namespace jvmpulse::hotspot {

// Which class a thread waits for, while another thread initialises it. No table says so. But from JDK 11 the
// JavaThread has a word that points to the class, and before that the thread waits on a monitor that the
// class's mirror holds.
class ClassInitWaits {
 public:
  ClassInitWaits(MemoryReader& memory, const VmTables& tables, JavaHeap& heap, LockReader& locks);

  // For a thread that the VM has blocked, though its Java state is runnable. `structure` is its JavaThread,
  // and `monitor` the one on which it waits, or 0. Sets what it waits for, if that is a class.
  void find(std::string_view structure, Address monitor, const WatchedThreads& all, SeenThread& thread);

 private:
  struct Initialisation {
    Address klass = 0;
    Address thread = 0;
  };

  // Those of these words that point to a class which one of the others initialises.
  std::vector<Initialisation> named_in(std::string_view words, Address self, const WatchedThreads& all);
  bool has_lock(Address klass, Address lock);

  MemoryReader& memory_;
  JavaHeap& heap_;
  LockReader& locks_;
  std::uint64_t initialiser_, state_, being_initialised_, mirror_;
  bool mirror_is_handle_;
};

}  // namespace jvmpulse::hotspot
