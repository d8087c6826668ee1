#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "base/task.h"

namespace jvmpulse {

// For what must happen at last, however busy the machine is.
inline constexpr std::chrono::seconds kLongWait{60};

inline std::unique_ptr<Task> task_of(std::function<NextStep(const StepBudget&)> step) {
  struct FunctionTask final : Task {
    NextStep step(const StepBudget& budget) override { return function(budget); }
    std::function<NextStep(const StepBudget&)> function;
  };
  auto task = std::make_unique<FunctionTask>();
  task->function = std::move(step);
  return task;
}

inline void burn(const StepBudget& budget) {
  while (!budget.is_spent()) {
  }
}

inline bool comes_true(const std::function<bool()>& condition) {
  const auto deadline = steady_now() + kLongWait;
  while (!condition()) {
    if (steady_now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace jvmpulse
