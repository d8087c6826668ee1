#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sources/hotspot/heap/java_heap.h"

namespace jvmpulse::hotspot {

// The holder of a lock is given by its JavaThread, and a mounted virtual thread by its carrier's. One that is
// not mounted has this bit and its Java id, or only this bit if the id is not known.
inline constexpr Address kUnmounted = Address{1} << 63U;

// A lock that a thread waits for.
struct AwaitedLock {
  Address identity = 0;  // sets locks apart within one tick
  std::string type;      // empty if unknown
  Address holder = 0;    // 0 if there is none, or it is not known
  bool is_doubtful = false;
  bool has_timeout = false;  // as in tryLock()
};

// What a worker of a ThreadPoolExecutor shows.
struct WorkerReading {
  bool is_busy = false;
  bool has_finished_tasks = false;
  Address executor = 0;  // holds until the next collection
};

// A thread's java.lang.Thread, checked to be that very thread's.
class ThreadObject {
 public:
  // `thread` is its JavaThread.
  ThreadObject(JavaHeap& heap, Address thread, Address slot);

  const JavaObject& object() const { return object_; }
  JavaState state() const { return state_; }
  bool is_parked() const { return is_parked_; }
  bool awaits_notify() const { return awaits_notify_; }
  bool is_daemon() const { return heap_.number(fields_, Field::kDaemon) != 0; }
  int priority() const { return static_cast<int>(heap_.number(fields_, Field::kPriority)); }
  // Under ZGC: it has not changed its state since objects last began to move.
  bool is_unused() const { return object_.at.is_unused; }
  Reference name() const { return heap_.reference(object_, Field::kName); }
  // Empty if it cannot be verified. One that equals `known` needs no second read.
  std::optional<std::string> read_name(const std::string& known,
                                       const std::function<std::string()>& kernel_name) const;
  // The lock of java.util.concurrent on which it is parked, if any.
  std::optional<AwaitedLock> awaited_lock() const;
  // The ThreadPoolExecutor's Worker that it runs, if it runs one.
  std::optional<JavaObject> worker() const;

 private:
  JavaHeap& heap_;
  Address thread_;
  Address slot_;
  JavaObject object_;
  JavaObject fields_;  // from JDK 19, some lie in an object of their own
  bool is_parked_;
  bool awaits_notify_;
  JavaState state_;
};

// How a lock would name this java.lang.Thread as its holder.
Address holder_id_of(JavaHeap& heap, const JavaObject& thread);
// The lock of java.util.concurrent that a java.lang.Thread gives as the reason why it parks, if any.
std::optional<AwaitedLock> park_blocker_of(JavaHeap& heap, const JavaObject& thread);

WorkerReading read_worker(JavaHeap& heap, const JavaObject& worker);
// Fills in the executor's own figures: workers, their limit and its queue.
Executor read_executor_of(JavaHeap& heap, const JavaObject& worker);

}  // namespace jvmpulse::hotspot
