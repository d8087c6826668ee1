#include "exporter/watchdog/watchdog.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace jvmpulse {

// What one worker thread shares with the watchdog.
struct Watchdog::WorkQueue {
  using Clock = std::chrono::steady_clock;

  void work() {
    std::unique_lock lock(mutex);
    for (;;) {
      has_work.wait(lock, [&] { return retired || !waiting.empty(); });
      if (retired) return;
      Job job = std::move(waiting.front());
      waiting.pop_front();
      job_started = Clock::now();
      working = true;
      lock.unlock();
      std::exchange(job, nullptr)();
      lock.lock();
      working = false;
      if (waiting.empty()) wake(all_done, lock);
    }
  }

  // Woken under the lock, the other thread would only fall asleep again, on the mutex.
  static void wake(std::condition_variable& condition, std::unique_lock<std::mutex>& lock) {
    lock.unlock();
    condition.notify_one();
    lock.lock();
  }

  std::mutex mutex;
  std::condition_variable has_work;
  std::condition_variable all_done;
  std::deque<Job> waiting;
  Clock::time_point job_started;
  bool working = false;
  bool retired = false;
};

Watchdog::~Watchdog() {
  if (!queue_) return;
  {
    const std::scoped_lock lock(queue_->mutex);
    queue_->retired = true;
  }
  queue_->has_work.notify_one();
  worker_.join();
}

void Watchdog::start_worker() {
  auto queue = std::make_shared<WorkQueue>();
  worker_ = std::thread([queue] { queue->work(); });
  queue_ = std::move(queue);
}

void Watchdog::run(std::vector<Job> jobs) {
  std::deque<Job> left(std::make_move_iterator(jobs.begin()), std::make_move_iterator(jobs.end()));
  while (!left.empty()) {
    if (!queue_) start_worker();
    const std::shared_ptr<WorkQueue> queue = queue_;
    std::unique_lock lock(queue->mutex);
    queue->waiting.swap(left);
    WorkQueue::wake(queue->has_work, lock);
    while (queue->working || !queue->waiting.empty()) {
      const auto now = WorkQueue::Clock::now();
      const auto deadline = (queue->working ? queue->job_started : now) + patience_;
      if (now >= deadline) {
        queue->retired = true;
        queue->waiting.swap(left);
        worker_.detach();
        queue_.reset();
        break;
      }
      queue->all_done.wait_until(lock, deadline);
    }
  }
}

}  // namespace jvmpulse
