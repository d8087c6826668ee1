#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>

#include "base/task.h"

namespace jvmpulse {

// Keeps a task going: to destroy or replace the handle cancels the task, and never waits for it.
class TaskHandle {
 public:
  enum class End { kFinished, kCancelled };

  TaskHandle() = default;
  TaskHandle(std::stop_source stop, std::shared_future<End> end)
      : stop_(std::move(stop)), end_(std::move(end)) {}
  TaskHandle(TaskHandle&&) noexcept = default;
  TaskHandle& operator=(TaskHandle&& other) noexcept;
  ~TaskHandle() { stop_.request_stop(); }

  bool is_running() const;
  // Empty if the task is still running after `timeout`, or if there is none. Throws what a step threw.
  std::optional<End> wait_for(std::chrono::nanoseconds timeout) const;

 private:
  std::stop_source stop_{std::nostopstate};
  std::shared_future<End> end_;
};

class TaskQueue;

// Starts the tasks of one target, or of the exporter. Thread-safe, and it may outlive its lane.
class TaskGroup {
 public:
  // Answers whether the process that the tasks read still runs. It is called on the lane.
  using IsAlive = std::function<bool()>;
  static constexpr std::chrono::nanoseconds kLivenessPeriod = std::chrono::milliseconds(40);

  TaskGroup(std::shared_ptr<TaskQueue> queue, IsAlive is_alive)
      : queue_(std::move(queue)), is_alive_(std::move(is_alive)) {}

  // While the task runs, the lane checks that the process lives, and closes the group when it does not. So a
  // task should finish and be started again, rather than rest for long. Both ways to start one throw
  // std::system_error if the lane cannot get a thread.
  [[nodiscard]] TaskHandle start(std::unique_ptr<Task> task) const;
  // As start(), for a task that holds much memory. Of all such tasks on the lane, one runs at a time, and the
  // next is that with the earliest turn. A turn may be changed while its task waits.
  using Turn = std::shared_ptr<const std::atomic<std::chrono::nanoseconds>>;
  [[nodiscard]] TaskHandle start_exclusive(std::unique_ptr<Task> task, Turn turn = {}) const;
  // Without those checks, for a task whose steps cost no more than they would.
  [[nodiscard]] TaskHandle start_timer(std::unique_ptr<Task> task, std::chrono::nanoseconds delay) const;
  // Cancels its tasks, and any that are started later.
  void close() { closed_.request_stop(); }

 private:
  TaskHandle start_watched(std::unique_ptr<Task> task, Turn turn) const;

  std::shared_ptr<TaskQueue> queue_;
  IsAlive is_alive_;
  std::stop_source closed_;
};

// Runs the steps of tasks, one after another, on a thread that is made for the first task. Timed steps go
// first, and bulk work takes turns. A step that outlasts kPatience keeps that thread, and the other tasks go
// on with a new one.
class SlowLane {
 public:
  static constexpr std::chrono::nanoseconds kStepLength = std::chrono::milliseconds(5);
  static constexpr std::chrono::nanoseconds kPatience = std::chrono::milliseconds(10);
  static constexpr std::chrono::nanoseconds kLongestExitWait = std::chrono::milliseconds(500);
  static constexpr double kDefaultCpuShare = 0.2;

  // All bulk work together gets `cpu_share` of one core.
  explicit SlowLane(double cpu_share = kDefaultCpuShare);
  SlowLane(const SlowLane&) = delete;
  SlowLane& operator=(const SlowLane&) = delete;
  // Cancels all tasks, and waits for their end up to kLongestExitWait.
  ~SlowLane();

  std::shared_ptr<TaskGroup> make_group(TaskGroup::IsAlive is_alive = {}) const;
  // Cancels all tasks, and any that are started later. Does not wait.
  void close();

 private:
  std::shared_ptr<TaskQueue> queue_;
};

}  // namespace jvmpulse
