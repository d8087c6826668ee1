#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "base/clock.h"
#include "base/result.h"

namespace jvmpulse {

// What one step of a task may spend.
struct StepBudget {
  // A step asks this between small pieces of work, and returns when it is true.
  bool is_spent() const { return stop.stop_requested() || steady_now() >= deadline; }

  std::stop_token stop;
  std::chrono::nanoseconds deadline{};
  std::chrono::nanoseconds cpu_used{};  // by the earlier steps, for a task that has a limit on its total
};

// When a task wants its next step.
struct NextStep {
  enum class Kind { kNone, kInTurn, kTimed };

  static NextStep none() { return {Kind::kNone, {}}; }
  // For bulk work: after the other tasks have had a step, and as the lane's share of the CPU allows.
  static NextStep in_turn() { return {Kind::kInTurn, {}}; }
  // For a brief step that must be punctual: it goes ahead of bulk work. `delay` counts from this step's
  // start.
  static NextStep after(std::chrono::nanoseconds delay) { return {Kind::kTimed, delay}; }

  Kind kind;
  std::chrono::nanoseconds delay;
};

// Long work for the slow lane. Its steps run one at a time, on any thread. A step that hangs is left behind,
// so a task must own all that it touches. The lane also destroys it, so its destructor may be slow.
class Task {
 public:
  virtual ~Task() = default;
  virtual NextStep step(const StepBudget& budget) = 0;
};

template <typename Value>
struct Posted {
  Result<Value> value;
  std::chrono::nanoseconds at{};  // monotonic: when it was read
  double coverage = 1;            // the part of the whole that it describes, from 0 to 1
};

// Where a task posts its result, or each better one, for readers on other threads.
template <typename Value>
class LatestResult {
 public:
  void post(Posted<Value> result) {
    auto newer = std::make_shared<const Posted<Value>>(std::move(result));
    const std::scoped_lock lock(mutex_);
    latest_.swap(newer);
  }

  // Null before the first.
  std::shared_ptr<const Posted<Value>> get() const {
    const std::scoped_lock lock(mutex_);
    return latest_;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Posted<Value>> latest_;
};

}  // namespace jvmpulse
