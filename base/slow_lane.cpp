#include "base/slow_lane.h"

#include <utility>

#include "base/task_queue.h"

namespace jvmpulse {
namespace {

bool has_task_ended(const std::shared_future<TaskHandle::End>& end, std::chrono::nanoseconds timeout = {}) {
  return end.wait_for(timeout) == std::future_status::ready;
}

// A task of its own, so that it also reaches a task in the middle of a long step.
class LivenessCheck final : public Task {
 public:
  LivenessCheck(TaskGroup::IsAlive is_alive, std::stop_source group,
                std::shared_future<TaskHandle::End> watched)
      : is_alive_(std::move(is_alive)), group_(std::move(group)), watched_(std::move(watched)) {}

  NextStep step(const StepBudget& /*budget*/) override {
    if (has_task_ended(watched_)) return NextStep::none();
    if (!is_alive_()) group_.request_stop();
    return NextStep::after(TaskGroup::kLivenessPeriod);
  }

 private:
  TaskGroup::IsAlive is_alive_;
  std::stop_source group_;
  std::shared_future<TaskHandle::End> watched_;
};

}  // namespace

TaskHandle& TaskHandle::operator=(TaskHandle&& other) noexcept {
  std::exchange(stop_, std::move(other.stop_)).request_stop();
  end_ = std::move(other.end_);
  return *this;
}

bool TaskHandle::is_running() const { return end_.valid() && !has_task_ended(end_); }

std::optional<TaskHandle::End> TaskHandle::wait_for(std::chrono::nanoseconds timeout) const {
  return end_.valid() && has_task_ended(end_, timeout) ? std::optional(end_.get()) : std::nullopt;
}

TaskHandle TaskGroup::start(std::unique_ptr<Task> task) const {
  return start_watched(std::move(task), nullptr);
}

TaskHandle TaskGroup::start_exclusive(std::unique_ptr<Task> task, Turn turn) const {
  if (!turn) turn = std::make_shared<const std::atomic<std::chrono::nanoseconds>>(steady_now());
  return start_watched(std::move(task), std::move(turn));
}

TaskHandle TaskGroup::start_watched(std::unique_ptr<Task> task, Turn turn) const {
  const std::stop_source stop;
  const auto end =
      queue_->add(std::move(task), NextStep::in_turn(), stop, closed_.get_token(), std::move(turn));
  if (is_alive_) {
    queue_->add(std::make_unique<LivenessCheck>(is_alive_, closed_, end), NextStep::after(kLivenessPeriod),
                {}, stop.get_token());
  }
  return {stop, end};
}

TaskHandle TaskGroup::start_timer(std::unique_ptr<Task> task, std::chrono::nanoseconds delay) const {
  const std::stop_source stop;
  return {stop, queue_->add(std::move(task), NextStep::after(delay), stop, closed_.get_token())};
}

SlowLane::SlowLane(double cpu_share) : queue_(std::make_shared<TaskQueue>(cpu_share)) {}

SlowLane::~SlowLane() {
  close();
  queue_->join(kLongestExitWait);
}

std::shared_ptr<TaskGroup> SlowLane::make_group(TaskGroup::IsAlive is_alive) const {
  return std::make_shared<TaskGroup>(queue_, std::move(is_alive));
}

void SlowLane::close() { queue_->close(); }

}  // namespace jvmpulse
