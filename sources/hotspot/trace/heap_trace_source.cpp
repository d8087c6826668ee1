#include "sources/hotspot/trace/heap_trace_source.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "sources/hotspot/trace/trace_task.h"

namespace jvmpulse {
namespace {

// How long a trace lets later ones go before it.
constexpr std::chrono::seconds kDelayOfGrowingHeap(30), kDelayOfOtherHeap(180);
constexpr double kGrowthThatHurries = 1.02;

}  // namespace

HeapTraceSource::HeapTraceSource(std::shared_ptr<const Process> process,
                                 std::shared_ptr<HotSpotHandle> handle, std::shared_ptr<TaskGroup> tasks)
    : process_(std::move(process)), handle_(std::move(handle)), tasks_(std::move(tasks)) {}

void HeapTraceSource::request() {
  // A second trace is the first that can show a leak.
  const bool may_grow = latest_bytes_ && *latest_bytes_ > kGrowthThatHurries * earlier_bytes_.value_or(0);
  request_at(steady_now() + (may_grow ? kDelayOfGrowingHeap : kDelayOfOtherHeap));
}

void HeapTraceSource::request_now() { request_at({}); }

void HeapTraceSource::request_at(std::chrono::nanoseconds turn) {
  SharedTrace& shared = handle_->traces();
  const std::scoped_lock lock(shared.mutex);
  auto task = shared.task.lock();
  const bool joins = task && task->is_running();
  *shared.turn = joins ? std::min(shared.turn->load(), turn) : turn;
  if (!joins) {
    task = std::make_shared<const TaskHandle>(
        tasks_->start_exclusive(make_trace_task(process_, handle_), shared.turn));
    shared.task = task;
  }
  task_ = std::move(task);
}

Result<std::shared_ptr<const HeapTrace>> HeapTraceSource::read() {
  const auto posted = handle_->traces().latest.get();
  if (!posted) return std::shared_ptr<const HeapTrace>();
  if (!posted->value) return posted->value.problem();
  if (const auto& heap = posted->value->reachable;
      heap && std::exchange(latest_at_, posted->at) != posted->at)
    earlier_bytes_ = std::exchange(latest_bytes_, heap->bytes);
  return std::shared_ptr<const HeapTrace>(posted, &*posted->value);
}

}  // namespace jvmpulse
