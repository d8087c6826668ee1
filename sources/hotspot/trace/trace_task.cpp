#include "sources/hotspot/trace/trace_task.h"

#include <utility>

#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {
namespace {

class HeapTraceTask final : public Task {
 public:
  HeapTraceTask(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle)
      : process_(std::move(process)), handle_(std::move(handle)) {}

  NextStep step(const StepBudget& /*budget*/) override {
    const auto jvm = handle_->open(*process_);
    handle_->traces().latest.post(
        {jvm ? Problem{.reason = Reason::kHeapNotTraceable} : jvm.problem(), steady_now()});
    return NextStep::none();
  }

 private:
  std::shared_ptr<const Process> process_;
  std::shared_ptr<HotSpotHandle> handle_;
};

}  // namespace

std::unique_ptr<Task> make_trace_task(std::shared_ptr<const Process> process,
                                      std::shared_ptr<HotSpotHandle> handle) {
  return std::make_unique<HeapTraceTask>(std::move(process), std::move(handle));
}

}  // namespace jvmpulse
