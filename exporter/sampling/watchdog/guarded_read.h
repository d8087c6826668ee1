#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "base/result.h"
#include "base/watchdog.h"

namespace jvmpulse {

// A source that is read by the watchdog. While a read hangs, the source answers kBlocked and is not read
// again. What the read gives in the end is handed over in a later tick, since some sources report each event
// only once.
template <typename Reader, typename Value>
class GuardedRead {
 public:
  template <typename... Arguments>
  explicit GuardedRead(Arguments&&... arguments)
      : shared_(std::make_shared<Shared>(std::forward<Arguments>(arguments)...)) {}

  // Adds a job that calls `read` with the reader, unless the last one's result is still to be taken.
  template <typename Read>
  bool schedule(std::vector<Job>& jobs, Read read) {
    if (awaited_) return false;
    awaited_ = true;
    shared_->finished = false;
    jobs.emplace_back([shared = shared_, read = std::move(read)] {
      const auto started = steady_now();
      try {
        shared->result = read(shared->reader);
      } catch (const std::exception& error) {
        shared->result = Problem{Reason::kInternalError, error.what()};
      }
      shared->cost = steady_now() - started;
      shared->finished = true;
    });
    return true;
  }
  void schedule(std::vector<Job>& jobs) {
    schedule(jobs, [](Reader& reader) { return reader.read(); });
  }

  // In place of a read, adds a job that asks the reader whether one is called for.
  void schedule_probe(std::vector<Job>& jobs) {
    if (awaited_) return;
    shared_->has_changed = true;
    is_probing_ = schedule(jobs, [&has_changed = shared_->has_changed](Reader& reader) -> Result<Value> {
      has_changed = reader.probe();
      return Problem{.reason = Reason::kBlocked};  // taken only if it has hung
    });
  }
  // A read that hangs, or has hung, counts as a change.
  bool take_probe() {
    if (!std::exchange(is_probing_, false)) return awaited_;
    awaited_ = !shared_->finished;
    return awaited_ || shared_->has_changed;
  }

  Result<Value> take() {
    cost_ = {};
    if (!awaited_) return {};
    if (!shared_->finished) return Problem{.reason = Reason::kBlocked};
    awaited_ = false;
    cost_ = shared_->cost;
    return std::move(shared_->result);
  }

  // Null from schedule() until the result has been taken.
  Reader* idle_reader() { return awaited_ ? nullptr : &shared_->reader; }

  // How long the read took whose result was taken last.
  std::chrono::nanoseconds cost() const { return cost_; }

 private:
  struct Shared {
    template <typename... Arguments>
    explicit Shared(Arguments&&... arguments) : reader(std::forward<Arguments>(arguments)...) {}

    Reader reader;
    Result<Value> result;
    std::chrono::nanoseconds cost{};
    bool has_changed = false;
    std::atomic<bool> finished = false;
  };

  std::shared_ptr<Shared> shared_;
  bool awaited_ = false;
  bool is_probing_ = false;
  std::chrono::nanoseconds cost_{};
};

}  // namespace jvmpulse
