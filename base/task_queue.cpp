#include "base/task_queue.h"

#include <algorithm>
#include <exception>
#include <system_error>
#include <utility>

namespace jvmpulse {

struct TaskQueue::Entry {
  void plan(NextStep next, Time from) {
    is_bulk = next.kind == NextStep::Kind::kInTurn;
    due = from + next.delay;
  }

  std::unique_ptr<Task> task;
  std::stop_source stop;
  std::promise<TaskHandle::End> end;
  bool is_bulk = false;
  TaskGroup::Turn turn;  // of an exclusive task
  Time due{};
  Time cpu_used{};
  std::optional<std::stop_callback<std::function<void()>>> on_stop, on_owner_stop, on_lane_closed;
};

std::shared_future<TaskHandle::End> TaskQueue::add(std::unique_ptr<Task> task, NextStep first,
                                                   const std::stop_source& stop,
                                                   const std::stop_token& owner_stop, TaskGroup::Turn turn) {
  const auto entry = std::make_shared<Entry>();
  auto end = entry->end.get_future().share();
  entry->task = std::move(task);
  entry->stop = stop;
  entry->turn = std::move(turn);
  entry->plan(first, steady_now());
  // These take the lock, and an entry's destructor waits for them. So no entry is destroyed under the lock.
  entry->on_stop.emplace(stop.get_token(), [this] {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  });
  const auto cancel = [stop = std::stop_source(stop)]() mutable { stop.request_stop(); };
  entry->on_owner_stop.emplace(owner_stop, cancel);
  entry->on_lane_closed.emplace(closed_.get_token(), cancel);

  const std::scoped_lock lock(mutex_);
  if (closed_.stop_requested()) {
    entry->end.set_value(TaskHandle::End::kCancelled);
    return end;
  }
  if (!thread_.joinable()) {
    thread_ =
        std::thread([this, watchdog = std::make_unique<Watchdog>(SlowLane::kPatience)] { work(*watchdog); });
  }
  waiting_.push_back(entry);
  ++unfinished_;
  changed_.notify_all();
  return end;
}

void TaskQueue::join(Time longest_wait) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, longest_wait, [this] { return unfinished_ == 0; });
  is_over_ = true;
  changed_.notify_all();
  lock.unlock();
  if (thread_.joinable()) thread_.join();
}

void TaskQueue::work(Watchdog& watchdog) {
  const auto next_job = [this]() -> std::optional<std::vector<Job>> {
    auto entry = await_next();
    if (!entry) return std::nullopt;
    return std::vector<Job>{[queue = shared_from_this(), entry] { queue->run_step(entry); }};
  };
  for (;;) {
    try {
      return watchdog.repeat({.begin = next_job, .end = [] {}});
    } catch (const std::system_error&) {
      // The system has no thread to spare at present.
      std::unique_lock lock(mutex_);
      if (changed_.wait_for(lock, std::chrono::seconds(1), [this] { return is_over_; })) return;
    }
  }
}

void TaskQueue::choose_exclusive() {
  for (const auto& entry : waiting_) {
    if (entry->turn && (exclusive_ == nullptr || entry->turn->load() < exclusive_->turn->load()))
      exclusive_ = entry.get();
  }
}

TaskQueue::Time TaskQueue::due_time(const Entry& entry, Time now) const {
  if (entry.stop.stop_requested()) return {};
  // The end of the other one wakes the lane.
  if (entry.turn && exclusive_ != &entry) return now + std::chrono::hours(1);
  // Bulk work is never overdue, so a timed step that is due goes first.
  return entry.is_bulk ? std::max(bulk_allowed_at_, now) : entry.due;
}

std::shared_ptr<TaskQueue::Entry> TaskQueue::await_next() {
  std::unique_lock lock(mutex_);
  while (!is_over_) {
    if (exclusive_ == nullptr) choose_exclusive();
    const Time now = steady_now();
    const auto next = std::min_element(
        waiting_.begin(), waiting_.end(),
        [&](const auto& one, const auto& other) { return due_time(*one, now) < due_time(*other, now); });
    if (next == waiting_.end()) {
      changed_.wait(lock);
    } else if (const Time due = due_time(**next, now); due > now) {
      changed_.wait_for(lock, due - now);
    } else {
      auto entry = std::move(*next);
      waiting_.erase(next);
      return entry;
    }
  }
  return nullptr;
}

void TaskQueue::run_step(const std::shared_ptr<Entry>& entry) {
  const Time started = steady_now();
  const Time cpu_before = own_thread_cpu();
  NextStep next = NextStep::none();
  std::exception_ptr error;
  try {
    if (!entry->stop.stop_requested())
      next = entry->task->step({entry->stop.get_token(), started + SlowLane::kStepLength, entry->cpu_used});
  } catch (...) {
    error = std::current_exception();
  }
  const Time cpu = own_thread_cpu() - cpu_before;
  entry->cpu_used += cpu;

  const bool is_cancelled = entry->stop.stop_requested();
  const bool has_ended = is_cancelled || next.kind == NextStep::Kind::kNone;
  if (has_ended) {
    entry->task.reset();
    error ? entry->end.set_exception(error)
          : entry->end.set_value(is_cancelled ? TaskHandle::End::kCancelled : TaskHandle::End::kFinished);
  }
  const std::scoped_lock lock(mutex_);
  if (entry->is_bulk) {
    bulk_allowed_at_ =
        std::max(bulk_allowed_at_, started) + std::chrono::duration_cast<Time>(cpu / cpu_share_);
  }
  if (has_ended) {
    --unfinished_;
    if (exclusive_ == entry.get()) exclusive_ = nullptr;
  } else {
    entry->plan(next, started);
    waiting_.push_back(entry);
  }
  changed_.notify_all();
}

}  // namespace jvmpulse
