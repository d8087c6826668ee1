#pragma once

#include <optional>
#include <vector>

#include "sources/hotspot/threads/native_threads.h"

namespace jvmpulse::hotspot::trace {

// Where the JVM keeps references outside the heap. A slot holds a reference of 64 bits. Each list is given a
// piece at a time, and a piece may be empty; there is none when the list has ended.
class RootReader {
 public:
  RootReader(MemoryReader& memory, const VmTables& tables);

  std::optional<std::vector<Address>> next_thread_slots();
  std::optional<std::vector<Address>> next_jni_slots();
  // A part of one thread's frames. It comes after the threads' slots.
  std::optional<Extent> next_frames();
  // Holds the array of the strings and call sites that a class's code has used; 0 if there is none.
  Address constants_slot(Address klass);

 private:
  std::optional<ThreadProbe> probe(Address thread);
  std::vector<Address> jni_blocks();

  MemoryReader& memory_;
  const VmTables& tables_;
  NativeThreads native_threads_;
  bool has_jni_storage_;
  std::uint64_t pool_;
  std::optional<std::uint64_t> pool_cache_, pool_references_;

  std::optional<std::vector<Address>> threads_, jni_blocks_;
  std::size_t next_thread_ = 0, next_stack_ = 0;
  Extent frames_;  // what is left of the present stack
};

}  // namespace jvmpulse::hotspot::trace
