#pragma once

#include <optional>

#include "sources/hotspot/heap/java_heap.h"

namespace jvmpulse::hotspot {

// A lock that a thread waits for.
struct AwaitedLock {
  Address identity = 0;  // tells locks apart within one tick
  std::string type;      // empty if unknown
  Address holder = 0;    // a JavaThread; 0 if there is none, or it is not known
  bool is_doubtful = false;
};

// What a worker of a ThreadPoolExecutor tells.
struct WorkerReading {
  bool is_busy = false;
  bool has_finished_tasks = false;
};

// A thread's java.lang.Thread, checked to be that very thread's.
class ThreadObject {
 public:
  // `thread` is its JavaThread.
  ThreadObject(JavaHeap& heap, Address thread, Address slot);

  JavaState state() const { return state_; }
  // Under ZGC: it has not changed its state since objects last began to move.
  bool is_unused() const { return object_.at.is_unused; }
  Reference name() const { return heap_.reference(object_, Field::kName); }
  // The lock of java.util.concurrent on which it is parked, if any.
  std::optional<AwaitedLock> awaited_lock() const;
  // The ThreadPoolExecutor's Worker that it runs, if it runs one.
  std::optional<JavaObject> worker() const;

 private:
  JavaHeap& heap_;
  JavaObject object_;
  JavaObject fields_;  // from JDK 19, some lie in an object of their own
  bool is_parked_;
  JavaState state_;
};

WorkerReading read_worker(JavaHeap& heap, const JavaObject& worker);
// Fills in the executor's own figures: workers, their limit and its queue.
Executor read_executor_of(JavaHeap& heap, const JavaObject& worker);

}  // namespace jvmpulse::hotspot
