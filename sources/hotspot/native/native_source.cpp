#include "sources/hotspot/native/native_source.h"

#include <utility>

namespace jvmpulse {
namespace {

class NativeMemoryTask final : public Task {
 public:
  NativeMemoryTask(std::shared_ptr<NativeMemoryReader> reader,
                   std::shared_ptr<LatestResult<NativeMemory>> result)
      : reader_(std::move(reader)), result_(std::move(result)) {}

  NextStep step(const StepBudget& budget) override {
    auto memory = reader_->step(budget);
    if (!memory) return NextStep::in_turn();
    const std::chrono::nanoseconds at = *memory ? (*memory)->at : steady_now();
    result_->post({std::move(*memory), at});
    return NextStep::none();
  }

 private:
  std::shared_ptr<NativeMemoryReader> reader_;
  std::shared_ptr<LatestResult<NativeMemory>> result_;
};

}  // namespace

NativeMemorySource::NativeMemorySource(std::shared_ptr<const Process> process,
                                       std::shared_ptr<HotSpotHandle> handle,
                                       std::shared_ptr<TaskGroup> tasks)
    : reader_(std::make_shared<NativeMemoryReader>(std::move(process), std::move(handle))),
      tasks_(std::move(tasks)) {}

void NativeMemorySource::request() {
  if (!task_.is_running()) task_ = tasks_->start(std::make_unique<NativeMemoryTask>(reader_, latest_));
}

Result<std::shared_ptr<const NativeMemory>> NativeMemorySource::read() {
  const auto posted = latest_->get();
  if (!posted) return std::shared_ptr<const NativeMemory>();
  if (!posted->value) return posted->value.problem();
  return std::shared_ptr<const NativeMemory>(posted, &*posted->value);
}

}  // namespace jvmpulse
