#include "base/watchdog.h"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "base/clock.h"
#include "base/directory.h"

namespace jvmpulse {
namespace {

bool is_own_thread_runnable(pid_t tid) {
  const auto thread = Directory::open("/proc/self/task/" + std::to_string(tid));
  const auto stat = thread ? thread->read_kernel_file("stat") : thread.problem();
  // The state follows the name, which may itself hold a parenthesis.
  return stat && stat->find(") R ", stat->rfind(')')) != std::string::npos;
}

}  // namespace

// All that a worker which was left behind may still touch.
struct Watchdog::Progress {
  // False if that worker was left behind meanwhile.
  bool finish_jobs(int own_number, std::unique_lock<std::mutex>& lock) {
    while (next_job < jobs.size()) {
      Job job = std::move(jobs[next_job++]);
      job_started = steady_now();
      lock.unlock();
      std::exchange(job, nullptr)();
      lock.lock();
      if (worker != own_number) return false;
    }
    job_started.reset();
    return true;
  }

  std::mutex mutex;
  std::vector<Job> jobs;
  std::size_t next_job = 0;
  std::optional<std::chrono::nanoseconds> job_started;
  int worker = 0;
  pid_t worker_tid = 0;
  bool is_over = false;
  std::exception_ptr error;
};

void Watchdog::work(const Round& round, const std::shared_ptr<Progress>& progress, int worker) const {
  const pid_t tid = ::gettid();
  std::exception_ptr error;
  try {
    // Any worker but the first takes over in the middle of a round.
    for (bool takes_over = worker > 0;; takes_over = false) {
      auto jobs = takes_over ? std::nullopt : round.begin();
      if (!takes_over && !jobs) break;
      std::unique_lock lock(progress->mutex);
      progress->worker_tid = tid;
      if (jobs) {
        progress->jobs = std::move(*jobs);
        progress->next_job = 0;
      }
      alarm_.ring_in(patience_);
      if (!progress->finish_jobs(worker, lock)) return;
      alarm_.cancel();
      lock.unlock();
      round.end();
    }
  } catch (...) {
    error = std::current_exception();
  }
  const std::scoped_lock lock(progress->mutex);
  progress->error = error;
  progress->is_over = true;
  alarm_.ring_in({});
}

std::chrono::nanoseconds Watchdog::patience_left(const Progress& progress) const {
  const auto spent = steady_now() - *progress.job_started;
  if (spent < patience_ || spent >= patience_while_runnable_ || !is_own_thread_runnable(progress.worker_tid))
    return patience_ - spent;
  return std::min(patience_, patience_while_runnable_ - spent);
}

void Watchdog::repeat(const Round& round) {
  const auto progress = std::make_shared<Progress>();
  const auto start = [&](int number) {
    return std::thread([this, &round, progress, number] { work(round, progress, number); });
  };
  std::thread worker = start(0);
  for (;;) {
    alarm_.wait();
    const std::scoped_lock lock(progress->mutex);
    if (progress->is_over) break;
    if (!progress->job_started) continue;
    last_busy_ = *progress->job_started;
    if (const auto left = patience_left(*progress); left.count() > 0) {
      alarm_.ring_in(left);
      continue;
    }
    try {
      std::exchange(worker, start(progress->worker + 1)).detach();
      ++progress->worker;
      progress->job_started.reset();
    } catch (const std::system_error&) {
      alarm_.ring_in(patience_);  // the system has no thread to spare, so the job keeps its worker for now
    }
  }
  worker.join();
  if (progress->error) std::rethrow_exception(progress->error);
}

void Watchdog::run(std::vector<Job> jobs) {
  if (jobs.empty()) return;
  std::optional<std::vector<Job>> left = std::move(jobs);
  repeat({.begin = [&] { return std::exchange(left, std::nullopt); }, .end = [] {}});
}

}  // namespace jvmpulse
