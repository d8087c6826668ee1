#include "sources/hotspot/stacks/virtual_stacks.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include "sources/hotspot/stacks/continuations.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kSetObjectsPerStep = 32;
constexpr std::size_t kMostSchedulerQueues = 4096;
constexpr int kVirtualPriority = 5;
constexpr int kLooksAtAVirtualThread = 2;

// An unmounted thread in any other state waits for a carrier, or is about to.
constexpr auto kWaitingStates = std::to_array<std::tuple<Field, VirtualState, JavaState>>({
    {Field::kParked, VirtualState::kParked, JavaState::kWaiting},
    {Field::kTimedParked, VirtualState::kParked, JavaState::kTimedWaiting},
    {Field::kBlocked, VirtualState::kBlocked, JavaState::kBlocked},
    {Field::kWait, VirtualState::kWaiting, JavaState::kWaiting},
    {Field::kTimedWait, VirtualState::kWaiting, JavaState::kTimedWaiting},
});

// A wrong name could be any string of the application's, so two reads must agree.
std::string read_virtual_name(JavaHeap& heap, const JavaObject& thread) {
  JavaObject string = heap.child(thread, Field::kName);
  std::string name = heap.text(string);
  if (name.empty() || string.at.is_doubtful) return "";
  JavaObject again = heap.child(heap.object(thread.at), Field::kName);
  return heap.text(again) == name ? name : "";
}

}  // namespace

ThreadStack describe_virtual_thread(JavaHeap& heap, const JavaObject& thread) {
  return {.java_id = heap.number(thread, Field::kThreadId),
          .name = read_virtual_name(heap, thread),
          .is_daemon = true,
          .priority = kVirtualPriority};
}

VirtualStacks::VirtualStacks(StackTools& tools, std::size_t most)
    : tools_(tools),
      most_(most),
      classes_(tools.memory, tools.jvm, tools.heap, ClassSearch::Loaders::kBoot,
               VirtualThreadSets::needs_class),
      sets_(tools.heap, classes_) {}

void VirtualStacks::start_over() {
  sets_.start_over();
  phase_ = Phase::kSearch;
  sweep_ = {};
  count_ = 0;
  visited_ = 0;
}

std::optional<VirtualStacks::Sweep> VirtualStacks::step(const IsWanted& is_wanted, const Take& take) {
  expect(tools_.heap_is_still, "a collection is under way", Reason::kObjectsMoving);
  if (phase_ == Phase::kSearch) {
    if (!classes_.search()) return std::nullopt;
    if (!read_statics()) return sweep_;
    phase_ = Phase::kCount;
  }
  if (phase_ == Phase::kCount) {
    if (!sets_.step_of_count(kSetObjectsPerStep, count_)) return std::nullopt;
    phase_ = Phase::kSample;
  }
  const std::size_t stride = std::max<std::size_t>(1, (static_cast<std::size_t>(count_) + most_ - 1) / most_);
  const auto each = [&](const std::vector<JavaObject>& threads) { visit(threads, is_wanted, take); };
  // The sets may grow as they are swept.
  const bool is_too_many = visited_ >= 2 * most_;
  if (!is_too_many && !sets_.step(kSetObjectsPerStep, each, stride)) return std::nullopt;
  if (stride > 1 && visited_ > 0) {
    sweep_.weight = std::max(1.0, static_cast<double>(count_) / static_cast<double>(visited_));
  }
  return sweep_;
}

// The numbers of the states are private to the class, so they are taken from its constants.
bool VirtualStacks::read_statics() {
  const auto statics = classes_.statics_of(VirtualThreadSets::kThreadClass);
  if (!statics) return false;
  JavaHeap& heap = tools_.heap;
  states_.clear();
  for (const auto& [constant, as_virtual, as_java] : kWaitingStates) {
    if (statics->type->has(constant)) states_[heap.number(*statics, constant)] = {as_virtual, as_java};
  }
  terminated_ = heap.number(*statics, Field::kTerminated);
  Sweep sweep{.has_threads = true, .queued = read_queue(*statics), .unlisted = sets_.why_unlisted()};
  heap.references().expect_undisturbed();
  sweep_ = std::move(sweep);
  return true;
}

std::int64_t VirtualStacks::read_queue(const JavaObject& statics) {
  JavaHeap& heap = tools_.heap;
  const auto scheduler = heap.sure_child(statics, Field::kScheduler);
  const auto queues = scheduler ? heap.sure_child(*scheduler, Field::kQueues) : std::nullopt;
  std::int64_t queued = 0;
  for (const Reference at :
       queues ? heap.elements(*queues, 0, kMostSchedulerQueues) : std::vector<Reference>()) {
    const auto queue = heap.sure_object(at);
    if (!queue) continue;
    // Both wrap around.
    const auto top = static_cast<std::uint32_t>(heap.number(*queue, Field::kQueueTop));
    const auto base = static_cast<std::uint32_t>(heap.number(*queue, Field::kQueueBase));
    queued += std::max(static_cast<std::int32_t>(top - base), 0);
  }
  return queued;
}

void VirtualStacks::visit(const std::vector<JavaObject>& threads, const IsWanted& is_wanted,
                          const Take& take) {
  for (const JavaObject& thread : threads) {
    if (!thread.type->has(Field::kCarrier) || !is_wanted(tools_.heap.number(thread, Field::kThreadId)))
      continue;
    auto one = read(thread.at);
    for (int looks = 1; looks < kLooksAtAVirtualThread && one && !one->shown.stack; ++looks)
      one = read(thread.at);
    tools_.heap.references().expect_undisturbed();
    if (one) take(std::move(*one));
  }
  tools_.heap.references().expect_undisturbed();
  visited_ += threads.size();
}

// Empty if it has ended.
std::optional<SeenThread> VirtualStacks::read(Reference at) {
  JavaHeap& heap = tools_.heap;
  const auto is_mounted = [&](const JavaObject& thread) {
    return heap.reference(thread, Field::kCarrier).address != 0;
  };
  const JavaObject thread = heap.object(at);
  const std::int64_t number = heap.number(thread, Field::kState);
  if (number == terminated_) return std::nullopt;
  const State state = states_.contains(number) ? states_.at(number) : State();
  SeenThread seen{.shown = describe_virtual_thread(heap, thread)};
  if (is_mounted(thread)) {
    seen.shown.state = JavaState::kRunnable;
    seen.shown.virtual_state = VirtualState::kRunning;
    seen.shown.stack = Problem{Reason::kThreadRuns, "it was mounted after its carrier had been read"};
    return seen;
  }
  seen.shown.state = state.as_java;
  seen.shown.virtual_state = state.as_virtual;

  std::vector<HeldMonitor> held;
  auto stack = attempt([&] {
    if (tools_.locks && state.as_virtual == VirtualState::kParked)
      tools_.locks->wait_for_blocker(thread, seen);
    JavaStack frames;
    add_frozen_frames(tools_.memory, heap, tools_.walker, thread, frames,
                      tools_.locks ? tools_.locks->in_chunk(held) : ReadLock());
    const JavaObject after = heap.object(at);
    expect(heap.number(after, Field::kState) == number && !is_mounted(after),
           "a virtual thread ran as it was read", Reason::kThreadRuns);
    return frames;
  });
  if (!stack) {
    seen.shown.waits_for.reset();
    seen.shown.stack = why_stack_is_unread(stack.problem());
    return seen;
  }
  const auto awaited = state.as_virtual == VirtualState::kBlocked ? take_awaited_monitor(held) : std::nullopt;
  if (awaited && awaited->address != 0) seen.shown.waits_for = {LockWait::Kind::kEnterMonitor, *awaited};
  drop_unknown_locks(held);
  seen.shown.held_monitors = std::move(held);
  seen.shown.stack = std::move(stack);
  return seen;
}

}  // namespace jvmpulse::hotspot
