#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "sources/hotspot/heap/java_heap.h"
#include "sources/hotspot/threads/kernel_threads.h"
#include "sources/hotspot/threads/native_threads.h"

namespace jvmpulse::hotspot {

// What the JVM knows of the threads that the kernel shows running. They are looked up when first asked for.
class ThreadIndex {
 public:
  struct Thread {
    // A compiler's thread is one of Java's, but it runs no Java code.
    bool runs_java() const;

    Address address = 0;  // of its JavaThread; 0 for one that has none, such as the collector's
    ThreadProbe probe;
    std::string name;  // the kernel's, until the JVM's can be read
    bool has_java_name = false;
    std::uint64_t due_in_round = 0;
    std::uint64_t lookups = 0;
  };

  ThreadIndex(MemoryReader& memory, const HotSpotJvm& jvm, JavaHeap& heap, KernelThreads& kernel);

  // The JVM's threads are listed at most once in a round. What is still unknown is tried again in later ones.
  void begin_round();
  const Thread& find(int tid);

 private:
  void list();
  std::optional<std::string> read_name(int tid, const Thread& thread);

  MemoryReader& memory_;
  JavaHeap& heap_;
  KernelThreads& kernel_;
  NativeThreads native_;
  std::map<int, Thread> threads_;
  std::map<int, std::pair<Address, ThreadProbe>> listed_;
  std::uint64_t round_ = 0;
  bool is_listed_ = false;
};

}  // namespace jvmpulse::hotspot
