#include <algorithm>

#include "sources/hotspot/threads/thread_watch.h"

namespace jvmpulse::hotspot {

// Makes sure that the entry for `address` is that of the thread which lives there now.
bool ThreadWatch::identify(Address address, const ThreadProbe& probe) {
  const auto own_tid = attempt([&] { return native_.tid_of(probe); });
  if (!own_tid || *own_tid <= 0 || probe.is_alive == false) return false;
  if (const auto known = threads_.find(address); known != threads_.end()) {
    if (known->second.own_tid == *own_tid) return true;
    forget(address);
    list_in_doubt_ = true;
  }
  const auto tid = kernel_.tid_of(*own_tid);
  if (!tid) return false;
  WatchedThread& thread = threads_[address];
  thread.known.tid = *tid;
  by_tid_[*tid] = address;
  thread.own_tid = *own_tid;
  thread.probe = {.owner_id = probe.owner_id, .stack_base = probe.stack_base, .stack_size = probe.stack_size};
  thread.unread_since = now_;
  warm_.insert(address);
  changed_.insert(address);
  return true;
}

void ThreadWatch::visit(Address address, const ThreadProbe& probe, bool insist) {
  if (const auto known = threads_.find(address); known != threads_.end()) {
    const WatchedThread& thread = known->second;
    const bool has_no_news = thread.probe == probe && !thread.wait && !thread.unread_since;
    if (thread.visited_in_tick == tick_ || (has_no_news && !insist)) return;
  } else if (!identify(address, probe)) {
    return;
  }
  WatchedThread& thread = threads_.at(address);
  const JavaThread before = thread.known;
  thread.visited_in_tick = tick_;

  bool is_the_same = false;
  Trail trail = std::move(thread.trail);
  const auto seen = memory_.retrace(trail, [&] {
    is_the_same = native_.tid_of(probe) == thread.own_tid;
    expect(is_the_same && heap_is_still_, "a collection is under way", Reason::kObjectsMoving);
    return examine(address, thread, probe, insist);
  });
  if (!is_the_same) {
    identify(address, probe);
    return;
  }
  if (!seen || !seen->lock) {
    thread.why_unread = heap_.references().explain(seen ? seen->lock.problem() : seen.problem());
    heap_is_still_ = heap_.references().begin();
  }

  if (thread.probe != probe) {
    thread.probe = probe;
    // Those that were there before us are not known to have run.
    thread.active_at = tick_ == 1 ? now_ - kWarmFor : now_;
    thread.unread_since = thread.unread_since.value_or(now_);
    thread.state_is_stale = true;
    accept_wait(address, thread, std::nullopt);
    warm_.insert(address);
  }
  if (warm_.contains(address) || thread.wait || executors_.speaks_for_one(address))
    thread.trail = std::move(trail);
  // The structure of a thread that has ended may hold anything.
  if (seen || probe.is_alive == true) {
    thread.known.allocated = std::max(thread.known.allocated, probe.allocated);
  }
  if (seen) accept(address, thread, *seen);
  if (thread.known != before) changed_.insert(address);
}

ThreadWatch::Examination ThreadWatch::examine(Address address, const WatchedThread& thread,
                                              const ThreadProbe& probe, bool reread_name) {
  const ThreadObject object(heap_, address, probe.object_slot);
  const Reference name = object.name();
  Examination seen{.state = object.state(),
                   .is_unused = object.is_unused(),
                   .awaits_notify = object.awaits_notify(),
                   .name_at = name.address};
  if (reread_name || name.address != thread.name_at)
    seen.name = object.read_name(thread.known.name, [&] { return kernel_.name_of(thread.known.tid); });
  seen.collections = heap_.references().collections();

  seen.lock = attempt([&]() -> std::optional<AwaitedLock> {
    if (seen.state != JavaState::kBlocked) return object.awaited_lock();
    if (probe.awaited_monitor == 0) return std::nullopt;
    const auto& lock = monitors_.read(probe.awaited_monitor, threads_);
    if (!lock) throw Misread("a monitor cannot be read", lock.problem().reason);
    // It has just got the monitor.
    return lock->holder == address ? std::nullopt : lock.optional();
  });
  seen.worker = attempt([&]() -> std::optional<WorkerReading> {
    const auto worker = thread.may_be_worker ? object.worker() : std::nullopt;
    if (!worker) return std::nullopt;
    if (executors_.speaks_for_one(address)) seen.executor = read_executor_of(heap_, *worker);
    return read_worker(heap_, *worker);
  });
  heap_.references().expect_undisturbed();
  return seen;
}

void ThreadWatch::accept(Address address, WatchedThread& thread, const Examination& seen) {
  if (seen.name) {
    thread.known.name = *seen.name;
    thread.name_at = seen.name_at;
  }
  thread.known.state = seen.state;
  thread.state_is_stale = false;
  thread.is_unused = seen.is_unused;
  if (seen.awaits_notify || thread.known.name.empty()) {
    notifiable_.insert(address);
  } else {
    notifiable_.erase(address);
  }
  if (seen.lock) {
    accept_wait(address, thread, *seen.lock);
    thread.unread_since.reset();
  }
  thread.known.waits_for_lock = seen.state == JavaState::kBlocked || thread.wait;

  if (seen.worker.failed_with(Reason::kObjectsMoving)) hidden_.emplace(address, now_);
  if (!seen.worker) return;
  hidden_.erase(address);
  thread.may_be_worker = seen.worker->has_value();
  if (!thread.may_be_worker) return;
  executors_.update(address, **seen.worker, seen.collections);
  if (seen.executor) executors_.describe(address, *seen.executor);
}

void ThreadWatch::accept_wait(Address address, WatchedThread& thread,
                              const std::optional<AwaitedLock>& lock) {
  if (!lock) {
    thread.wait.reset();
    waiters_.erase(address);
    return;
  }
  if (!thread.wait || thread.wait->lock.holder != lock->holder) thread.wait = {.since = now_};
  waiters_.insert(address);
  thread.wait->lock = *lock;
  thread.wait->read_at = now_;
  thread.wait->samples = std::min(thread.wait->samples + 1, 1000);
  // An old copy of a lock still names the right holder if that thread has not run since the copy was left.
  const auto holder = threads_.find(lock->holder);
  if (!lock->is_doubtful || (holder != threads_.end() && holder->second.is_unused))
    thread.wait->sure_at = now_;
}

}  // namespace jvmpulse::hotspot
