#include "sources/hotspot/threads/thread_object.h"

#include <limits>

#include "base/text.h"

namespace jvmpulse::hotspot {
namespace {

// The bits of a thread's state, as the JVM Tool Interface specifies them.
constexpr std::int64_t kThreadAlive = 0x1;
constexpr std::int64_t kThreadRunnable = 0x4;
constexpr std::int64_t kThreadWaitsForever = 0x10;
constexpr std::int64_t kThreadWaitsWithTimeout = 0x20;
constexpr std::int64_t kThreadInObjectWait = 0x100;
constexpr std::int64_t kThreadParked = 0x200;
constexpr std::int64_t kThreadBlocked = 0x400;

constexpr int kDeepestTaskWrapping = 3;
// ThreadPoolExecutor keeps its number of workers in the low bits of `ctl`.
constexpr std::int64_t kWorkerCountMask = (1 << 29) - 1;

JavaState java_state_of(std::int64_t status) {
  expect((status & kThreadAlive) != 0 && status > 0 && status < 2 * kThreadBlocked, "a thread is not alive");
  if ((status & kThreadBlocked) != 0) return JavaState::kBlocked;
  if ((status & kThreadWaitsForever) != 0) return JavaState::kWaiting;
  if ((status & kThreadWaitsWithTimeout) != 0) return JavaState::kTimedWaiting;
  expect((status & kThreadRunnable) != 0, "a thread has no state");
  return JavaState::kRunnable;
}

// The kernel keeps 15 bytes of a name: the first ones, or from JDK 26 the first 7 and the last 6.
bool is_kernels_form_of(const std::string& kernel_name, const std::string& name) {
  constexpr std::size_t kKept = 15;
  constexpr std::size_t kHead = 7;
  constexpr std::size_t kTail = 6;
  const auto is = [&](const std::string& form) { return printable(kernel_name) == printable(form); };
  return is(name.substr(0, kKept)) ||
         (name.size() > kKept && is(name.substr(0, kHead) + ".." + name.substr(name.size() - kTail)));
}

JavaObject thread_object_at(JavaHeap& heap, Address thread, Address slot) {
  JavaObject object = heap.root(slot);
  expect(object.type->is_thread && static_cast<Address>(heap.number(object, Field::kEetop)) == thread,
         "a thread's object is another's");
  return object;
}

JavaObject followed_surely(JavaHeap& heap, const JavaObject& object, Field field) {
  const Reference reference = heap.reference(object, field);
  expect(!reference.is_doubtful, "ZGC may have moved an executor", Reason::kObjectsMoving);
  return heap.object(reference);
}

}  // namespace

// An old copy that ZGC has left of the thread's object still has the right state: to change it, the JVM would
// have used the reference, and so corrected it.
ThreadObject::ThreadObject(JavaHeap& heap, Address thread, Address slot)
    : heap_(heap),
      thread_(thread),
      slot_(slot),
      object_(thread_object_at(heap, thread, slot)),
      fields_(object_.type->has(Field::kHolder) ? heap.child(object_, Field::kHolder) : object_) {
  const std::int64_t status = heap.number(fields_, Field::kThreadStatus);
  is_parked_ = (status & kThreadParked) != 0;
  awaits_notify_ = (status & kThreadInObjectWait) != 0;
  state_ = java_state_of(status);
}

// A wrong name could be any string of the application's. So two reads must agree, and where ZGC leaves a
// doubt, so must the kernel.
std::optional<std::string> ThreadObject::read_name(const std::string& known,
                                                   const std::function<std::string()>& kernel_name) const {
  const auto checked = attempt([&] {
    JavaObject string = heap_.object(name());
    std::string text = heap_.text(string);
    if (text == known) return text;
    JavaObject again = heap_.object(ThreadObject(heap_, thread_, slot_).name());
    expect(heap_.text(again) == text, "a name changed as it was read");
    expect(!string.at.is_doubtful || is_kernels_form_of(kernel_name(), text), "ZGC may have moved a name");
    return text;
  });
  return checked.optional();
}

std::optional<AwaitedLock> ThreadObject::awaited_lock() const {
  auto lock = is_parked_ ? park_blocker_of(heap_, object_) : std::nullopt;
  if (lock) lock->has_timeout = state_ == JavaState::kTimedWaiting;
  return lock;
}

std::optional<JavaObject> ThreadObject::worker() const {
  JavaObject task = fields_;
  Field next = Field::kTask;
  for (int depth = 0; depth < kDeepestTaskWrapping && (*task.type)[next].type == 'L'; ++depth) {
    if (heap_.reference(task, next).address == 0) break;
    task = followed_surely(heap_, task, next);
    if (task.type->name.ends_with(".ThreadPoolExecutor$Worker")) return task;
    next = Field::kWrapped;
  }
  return std::nullopt;
}

Address holder_id_of(JavaHeap& heap, const JavaObject& thread) {
  expect(thread.type->is_thread, "a lock's owner is no thread");
  if (!thread.type->has(Field::kCarrier)) return static_cast<Address>(heap.number(thread, Field::kEetop));
  const auto carrier = heap.sure_child(thread, Field::kCarrier);
  return carrier ? static_cast<Address>(heap.number(*carrier, Field::kEetop))
                 : kUnmounted | static_cast<Address>(heap.number(thread, Field::kThreadId));
}

std::optional<AwaitedLock> park_blocker_of(JavaHeap& heap, const JavaObject& thread) {
  const Reference reference = heap.reference(thread, Field::kParkBlocker);
  if (reference.address == 0) return std::nullopt;
  const JavaObject blocker = heap.object(reference);
  if (!blocker.type->has(Field::kExclusiveOwnerThread)) return std::nullopt;

  // Latches and semaphores are built like locks, but have no owner.
  const Reference owner = heap.reference(blocker, Field::kExclusiveOwnerThread);
  if (owner.address == 0 && !blocker.type->name.starts_with("java.util.concurrent.locks."))
    return std::nullopt;
  return AwaitedLock{.identity = blocker.at.address,
                     .type = blocker.type->name,
                     .holder = owner.address != 0 ? holder_id_of(heap, heap.object(owner)) : 0,
                     .is_doubtful = owner.is_doubtful};
}

// A worker holds its own lock for as long as it is in a task.
WorkerReading read_worker(JavaHeap& heap, const JavaObject& worker) {
  const Reference executor = heap.reference(worker, Field::kOuter);
  expect(!executor.is_doubtful, "ZGC may have moved an executor", Reason::kObjectsMoving);
  return {heap.number(worker, Field::kState) > 0, heap.number(worker, Field::kCompletedTasks) > 0,
          executor.address};
}

Executor read_executor_of(JavaHeap& heap, const JavaObject& worker) {
  const JavaObject object = followed_surely(heap, worker, Field::kOuter);
  Executor executor{.workers = static_cast<int>(heap.number(object, Field::kCtl) & kWorkerCountMask)};
  const std::int64_t most = heap.number(object, Field::kMaximumPoolSize);
  if (most > 0 && most < kWorkerCountMask) executor.most_workers = static_cast<int>(most);
  const JavaObject queue = followed_surely(heap, object, Field::kWorkQueue);
  if (queue.type->has(Field::kCount)) {
    const std::int64_t queued = heap.number(queue, Field::kCount);
    if (queued >= 0 && queued <= std::numeric_limits<int>::max()) executor.queued = static_cast<int>(queued);
  }
  return executor;
}

}  // namespace jvmpulse::hotspot
