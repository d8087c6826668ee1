#include "sources/hotspot/profile/running_stacks.h"

#include <algorithm>
#include <utility>

#include "sources/hotspot/stacks/continuations.h"

namespace jvmpulse::hotspot {
namespace {

// For one batch of samples, or one round of threads.
constexpr std::size_t kReadsInABatchOfSamples = 250'000;
// Beyond the barrier lie the ContinuationEntry and the carrier's frames, which refer to the virtual thread.
constexpr std::size_t kBytesComparedBeyondBarrier = 512;

}  // namespace

RunningStacks::RunningStacks(std::shared_ptr<const HotSpotJvm> jvm, std::shared_ptr<const Process> process)
    : jvm_(std::move(jvm)),
      kernel_(std::move(process)),
      tools_(*jvm_, kReadsInABatchOfSamples, false),
      threads_(tools_.memory, *jvm_, tools_.heap, kernel_),
      unwinder_(tools_.memory, *jvm_, tools_.code, tools_.walker),
      mounted_thread_(jvm_->tables().find({"JavaThread::_vthread"})) {}

void RunningStacks::begin_round() {
  tools_.memory.renew_allowance();
  kernel_.begin_tick();
  threads_.begin_round();
}

void RunningStacks::begin_batch() {
  tools_.memory.renew_allowance();
  tools_.code.begin_batch();
}

UnwoundSample RunningStacks::unwind(int tid, const ThreadSample& sample) {
  if (sample.stack.empty()) return {.end = UnwoundSample::End::kNoJavaFrames};
  const ThreadIndex::Thread& thread = threads_.find(tid);
  if (!thread.probe.has_in_stack(sample.sp)) return {};
  UnwoundSample unwound = unwinder_.unwind(sample, thread.probe.stack_base);
  if (unwound.end == UnwoundSample::End::kBarrier) add_frames_in_heap(thread.address, sample, unwound);
  if (const auto entry = std::ranges::find_if(unwound.stack, is_continuation_entry);
      entry != unwound.stack.begin() && entry != unwound.stack.end()) {
    unwound.stack.erase(entry, unwound.stack.end());
    unwound.end = UnwoundSample::End::kRoot;
  }
  return unwound;
}

// The heap is read some milliseconds after the sample. If the thread has moved on, its stack stays truncated.
void RunningStacks::add_frames_in_heap(Address carrier, const ThreadSample& sample, UnwoundSample& unwound) {
  auto whole = attempt([&] {
    expect(mounted_thread_ && has_kept_its_oldest_frame(sample, unwound.barrier), "it has moved on");
    expect(tools_.heap.references().begin(), "a collection is under way");
    const JavaObject thread = tools_.heap.root(tools_.memory.pointer(carrier + *mounted_thread_));
    JavaStack frames = unwound.stack;
    add_frozen_frames(tools_.memory, tools_.heap, tools_.walker, thread, frames);
    tools_.heap.references().expect_undisturbed();
    expect(has_kept_its_oldest_frame(sample, unwound.barrier), "it has moved on");
    return frames;
  });
  if (whole) unwound = {.end = UnwoundSample::End::kRoot, .stack = std::move(*whole)};
}

// The frames in the heap change only when the oldest one on the stack returns or the thread yields, and then
// another frame takes its place. It reaches from the barrier's address down to its callee's return address.
bool RunningStacks::has_kept_its_oldest_frame(const ThreadSample& sample, const Frame& barrier) {
  const StackCopy copy{sample.sp, sample.stack};
  const auto return_address = [&](Address slot) { return copy.word(slot) & tools_.code.cpu().address_mask; };
  Address low = barrier.sp - sizeof(Address);
  while (return_address(low) != barrier.pc) low -= sizeof(Address);
  do {
    low -= sizeof(Address);
  } while (low > copy.low && !tools_.code.contains(return_address(low)));
  expect(low >= copy.low, "a frame lies below its stack");

  const std::string_view sampled =
      sample.stack.substr(low - copy.low, barrier.sp + kBytesComparedBeyondBarrier - low);
  const Extent extent{low, sampled.size()};
  const auto live = live_stack_.bytes().first(sampled.size());
  return jvm_->memory().read({&extent, 1}, live) == 1 && std::ranges::equal(live, sampled);
}

}  // namespace jvmpulse::hotspot
