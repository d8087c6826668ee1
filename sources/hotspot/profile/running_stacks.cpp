#include "sources/hotspot/profile/running_stacks.h"

#include <algorithm>
#include <utility>

namespace jvmpulse::hotspot {
namespace {

// For one batch of samples, or one round of threads.
constexpr std::size_t kReadsInAStep = 250'000;

void drop_frames_of_carrier(JavaStack& stack) {
  const auto entry = std::ranges::find_if(stack, [](const StackFrame& frame) {
    return frame.method->name == "enterSpecial" && frame.method->class_name == "jdk.internal.vm.Continuation";
  });
  if (entry != stack.begin()) stack.erase(entry, stack.end());
}

}  // namespace

RunningStacks::RunningStacks(std::shared_ptr<const HotSpotJvm> jvm, std::shared_ptr<const Process> process)
    : jvm_(std::move(jvm)),
      kernel_(std::move(process)),
      memory_(jvm_->memory(), kReadsInAStep),
      heap_(memory_, *jvm_),
      threads_(memory_, *jvm_, heap_, kernel_),
      code_(memory_, *jvm_),
      walker_(memory_, *jvm_, code_),
      unwinder_(memory_, *jvm_, code_, walker_) {}

void RunningStacks::begin_round() {
  memory_.renew_allowance();
  kernel_.begin_tick();
  threads_.begin_round();
}

void RunningStacks::begin_batch() {
  memory_.renew_allowance();
  code_.begin_batch();
}

UnwoundSample RunningStacks::unwind(int tid, const ThreadSample& sample) {
  if (sample.stack.empty()) return {.end = UnwoundSample::End::kNoJavaFrames};
  const ThreadProbe& probe = threads_.find(tid).probe;
  if (!probe.has_in_stack(sample.sp)) return {};
  UnwoundSample unwound = unwinder_.unwind(sample, probe.stack_base);
  drop_frames_of_carrier(unwound.stack);
  return unwound;
}

}  // namespace jvmpulse::hotspot
