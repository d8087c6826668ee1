#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "base/slow_lane.h"
#include "base/watchdog.h"

namespace jvmpulse {

// The inside of the slow lane: its tasks, the choice of the next step, and the thread that runs it.
class TaskQueue : public std::enable_shared_from_this<TaskQueue> {
 public:
  explicit TaskQueue(double cpu_share) : cpu_share_(cpu_share) {}

  // The task is cancelled by `stop`, by `owner_stop` or by close(). With a `turn` it is exclusive.
  std::shared_future<TaskHandle::End> add(std::unique_ptr<Task> task, NextStep first,
                                          const std::stop_source& stop, const std::stop_token& owner_stop,
                                          TaskGroup::Turn turn = {});
  void close() { closed_.request_stop(); }
  // After close(). Leaves behind the tasks that have not ended within `longest_wait`.
  void join(std::chrono::nanoseconds longest_wait);

 private:
  using Time = std::chrono::nanoseconds;
  struct Entry;

  void work(Watchdog& watchdog);
  // Null when the lane ends.
  std::shared_ptr<Entry> await_next();
  void choose_exclusive();
  Time due_time(const Entry& entry, Time now) const;
  void run_step(const std::shared_ptr<Entry>& entry);

  const double cpu_share_;
  std::stop_source closed_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::shared_ptr<Entry>> waiting_;  // in the order of their last steps
  std::size_t unfinished_ = 0;                   // those and the ones in a step
  const Entry* exclusive_ = nullptr;             // the exclusive task whose turn it is
  Time bulk_allowed_at_{};
  bool is_over_ = false;
  std::thread thread_;
};

}  // namespace jvmpulse
