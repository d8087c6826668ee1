#pragma once

#include <optional>

#include "sources/hotspot/stacks/lock_reader.h"

namespace jvmpulse::hotspot {

// What the readers of one dump share. It is for one thread at a time.
struct StackTools {
  StackTools(const HotSpotJvm& its_jvm, std::size_t allowance, bool lists_locks)
      : jvm(its_jvm),
        memory(jvm.memory(), allowance),
        heap(memory, jvm),
        code(memory, jvm),
        walker(memory, jvm, code) {
    if (lists_locks) locks.emplace(memory, jvm.tables(), heap);
  }
  StackTools(const StackTools&) = delete;
  StackTools& operator=(const StackTools&) = delete;

  // Forgets what the JVM may have changed since the last batch.
  void begin_batch() {
    code.begin_batch();
    if (locks) locks->begin_batch();
    heap_is_still = heap.references().begin();
  }
  bool is_undisturbed() {
    return static_cast<bool>(attempt([&] {
      heap.references().expect_undisturbed();
      return true;
    }));
  }

  const HotSpotJvm& jvm;
  MemoryReader memory;
  JavaHeap heap;
  CodeMap code;
  FrameWalker walker;
  std::optional<LockReader> locks;
  bool heap_is_still = false;  // no pause was under way when the batch began
};

// Why a stack is left out, given what went wrong with its walk.
inline Problem why_stack_is_unread(Problem misread) {
  if (misread.reason == Reason::kReadError) misread.reason = Reason::kStackUnverified;
  return misread;
}

}  // namespace jvmpulse::hotspot
