#include "exporter/sampling/watchdog.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace jvmpulse {

// What one worker thread shares with the watchdog.
struct Watchdog::Shift {
  using Clock = std::chrono::steady_clock;

  void work() {
    std::unique_lock lock(mutex);
    for (;;) {
      has_work.wait(lock, [&] { return over || !waiting.empty(); });
      if (over) return;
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
  bool over = false;
};

Watchdog::~Watchdog() {
  if (!shift_) return;
  {
    const std::scoped_lock lock(shift_->mutex);
    shift_->over = true;
  }
  shift_->has_work.notify_one();
  worker_.join();
}

void Watchdog::hire() {
  auto shift = std::make_shared<Shift>();
  worker_ = std::thread([shift] { shift->work(); });
  shift_ = std::move(shift);
}

void Watchdog::run(std::vector<Job> jobs) {
  std::deque<Job> left(std::make_move_iterator(jobs.begin()), std::make_move_iterator(jobs.end()));
  while (!left.empty()) {
    if (!shift_) hire();
    const std::shared_ptr<Shift> shift = shift_;
    std::unique_lock lock(shift->mutex);
    shift->waiting.swap(left);
    Shift::wake(shift->has_work, lock);
    while (shift->working || !shift->waiting.empty()) {
      const auto now = Shift::Clock::now();
      const auto deadline = (shift->working ? shift->job_started : now) + patience_;
      if (now >= deadline) {
        shift->over = true;
        shift->waiting.swap(left);
        worker_.detach();
        shift_.reset();
        break;
      }
      shift->all_done.wait_until(lock, deadline);
    }
  }
}

}  // namespace jvmpulse
