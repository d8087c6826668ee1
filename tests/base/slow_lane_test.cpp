#include "base/slow_lane.h"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>

#include "tests/support/tasks.h"

namespace jvmpulse {
namespace {

using namespace std::chrono_literals;
using End = TaskHandle::End;

class SlowLaneConcurrent : public testing::Test {
 protected:
  std::optional<SlowLane> lane{std::in_place};
  std::shared_ptr<TaskGroup> tasks = lane->make_group();
};

NextStep step_for_ever(const StepBudget& /*budget*/) { return NextStep::in_turn(); }

TEST_F(SlowLaneConcurrent, ATaskTakesStepsAndPostsItsLatestResult) {
  const auto latest = std::make_shared<LatestResult<int>>();
  EXPECT_EQ(latest->get(), nullptr);
  const auto handle = tasks->start(task_of([latest, steps = 0](const StepBudget& /*budget*/) mutable {
    ++steps;
    latest->post({.value = steps, .at = steps * 1s, .coverage = steps / 8.0});
    return steps < 4 ? NextStep::in_turn() : NextStep::none();
  }));
  EXPECT_EQ(handle.wait_for(kLongWait), End::kFinished);
  EXPECT_FALSE(handle.is_running());
  EXPECT_EQ(*latest->get()->value, 4);
  EXPECT_EQ(latest->get()->at, 4s);
  EXPECT_EQ(latest->get()->coverage, 0.5);
}

TEST_F(SlowLaneConcurrent, AnExclusiveTaskWaitsForTheOneBeforeItButOthersDoNot) {
  const auto end_at_once = [](const StepBudget& /*budget*/) { return NextStep::none(); };
  auto first = tasks->start_exclusive(task_of(step_for_ever));
  const auto second = lane->make_group()->start_exclusive(task_of(end_at_once));
  EXPECT_EQ(tasks->start(task_of(end_at_once)).wait_for(kLongWait), End::kFinished);
  EXPECT_TRUE(second.is_running());
  first = {};
  EXPECT_EQ(second.wait_for(kLongWait), End::kFinished);
}

TEST_F(SlowLaneConcurrent, OfTheExclusiveTasksThatWaitThatWithTheEarliestTurnIsNext) {
  const auto turn_at = [](std::chrono::nanoseconds time) {
    return std::make_shared<std::atomic<std::chrono::nanoseconds>>(time);
  };
  auto first = tasks->start_exclusive(task_of(step_for_ever), turn_at(0s));
  const auto endless = tasks->start_exclusive(task_of(step_for_ever), turn_at(2s));
  const auto turn = turn_at(3s);
  const auto urgent =
      tasks->start_exclusive(task_of([](const StepBudget& /*budget*/) { return NextStep::none(); }), turn);
  *turn = 1s;
  first = {};
  EXPECT_EQ(urgent.wait_for(kLongWait), End::kFinished);
}

TEST_F(SlowLaneConcurrent, BulkWorkKeepsToItsShareOfTheCpu) {
  const auto cpu = std::make_shared<std::atomic<std::chrono::nanoseconds>>();
  const auto started = steady_now();
  const auto handle = tasks->start(task_of([cpu](const StepBudget& budget) {
    *cpu = budget.cpu_used;
    burn(budget);
    return budget.cpu_used < 30ms ? NextStep::in_turn() : NextStep::none();
  }));
  ASSERT_EQ(handle.wait_for(kLongWait), End::kFinished);
  // Load can only make it take longer.
  EXPECT_GE((steady_now() - started) * SlowLane::kDefaultCpuShare + 1us, cpu->load());
}

TEST_F(SlowLaneConcurrent, EndlessTasksTakeTurns) {
  const auto steps = std::make_shared<std::array<std::atomic<int>, 3>>();
  std::vector<TaskHandle> handles;
  for (std::atomic<int>& taken : *steps) {
    handles.push_back(tasks->start(task_of([steps, &taken](const StepBudget& /*budget*/) {
      ++taken;
      return NextStep::in_turn();
    })));
  }
  for (const auto& taken : *steps) EXPECT_TRUE(comes_true([&] { return taken > 100; }));
}

TEST(SlowLaneShareConcurrent, ATimedStepGoesAheadOfBulkWorkThatHasUsedUpItsShare) {
  SlowLane lane(1e-9);
  const auto tasks = lane.make_group();
  const auto bulk_steps = std::make_shared<std::atomic<int>>();
  const auto bulk = tasks->start(task_of([bulk_steps](const StepBudget& budget) {
    burn(budget);
    ++*bulk_steps;
    return NextStep::in_turn();
  }));
  ASSERT_TRUE(comes_true([&] { return *bulk_steps > 0; }));
  const auto count_down = [left = 20](const StepBudget& /*budget*/) mutable {
    return --left > 0 ? NextStep::after(1ms) : NextStep::none();
  };
  EXPECT_EQ(tasks->start_timer(task_of(count_down), 1ms).wait_for(kLongWait), End::kFinished);
  EXPECT_EQ(*bulk_steps, 1);
  tasks->close();
  EXPECT_EQ(bulk.wait_for(kLongWait), End::kCancelled);
}

TEST_F(SlowLaneConcurrent, AStepThatHangsHoldsUpNeitherOthersNorTheExit) {
  std::promise<void> release;
  const auto hangs = std::make_shared<std::atomic<bool>>();
  const auto hung = tasks->start(task_of([hangs, gate = release.get_future().share()](const StepBudget&) {
    *hangs = true;
    gate.wait();
    return NextStep::in_turn();
  }));
  ASSERT_TRUE(comes_true([&] { return hangs->load(); }));
  const auto other = tasks->start(task_of([](const StepBudget&) { return NextStep::none(); }));
  EXPECT_EQ(other.wait_for(kLongWait), End::kFinished);
  lane.reset();
  EXPECT_TRUE(hung.is_running());
  release.set_value();
  EXPECT_EQ(hung.wait_for(kLongWait), End::kCancelled);
}

TEST_F(SlowLaneConcurrent, AHandleThatIsReplacedCancelsARestingTask) {
  auto owned = std::make_shared<int>();
  const std::weak_ptr<int> watched = owned;
  auto handle = tasks->start_timer(
      task_of([owned = std::move(owned)](const StepBudget&) { return NextStep::after(1h); }), 1h);
  EXPECT_EQ(handle.wait_for(1ms), std::nullopt);
  EXPECT_FALSE(watched.expired());
  handle = {};
  EXPECT_TRUE(comes_true([&] { return watched.expired(); }));
}

TEST_F(SlowLaneConcurrent, TheEndOfAProcessReachesItsTasksInMidStepAndNoOthers) {
  const auto is_alive = std::make_shared<std::atomic<bool>>(true);
  const auto of_process = lane->make_group([is_alive] { return is_alive->load(); });
  const auto bystander = tasks->start(task_of(step_for_ever));
  const auto handle = of_process->start(task_of([is_alive](const StepBudget& budget) {
    *is_alive = false;
    comes_true([&] { return budget.stop.stop_requested(); });
    return NextStep::none();
  }));
  EXPECT_EQ(handle.wait_for(kLongWait), End::kCancelled);
  EXPECT_EQ(of_process->start(task_of(step_for_ever)).wait_for(kLongWait), End::kCancelled);
  EXPECT_TRUE(bystander.is_running());
}

TEST_F(SlowLaneConcurrent, WhatAStepThrowsEndsItsTaskAlone) {
  const auto bystander = tasks->start(task_of(step_for_ever));
  const auto handle =
      tasks->start(task_of([](const StepBudget&) -> NextStep { throw std::out_of_range("a bug"); }));
  EXPECT_THROW(handle.wait_for(kLongWait), std::out_of_range);
  EXPECT_TRUE(bystander.is_running());
}

TEST_F(SlowLaneConcurrent, AGroupOutlivesItsLaneAndStartsNothing) {
  const auto before = tasks->start(task_of(step_for_ever));
  lane.reset();
  EXPECT_EQ(before.wait_for(kLongWait), End::kCancelled);
  EXPECT_EQ(tasks->start(task_of(step_for_ever)).wait_for({}), End::kCancelled);
}

}  // namespace
}  // namespace jvmpulse
