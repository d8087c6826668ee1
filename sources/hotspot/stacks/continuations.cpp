#include "sources/hotspot/stacks/continuations.h"

#include <string>
#include <vector>

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kMostChunks = 256;
// The return address and the frame pointer of the top frame lie below its sp.
constexpr std::uint32_t kWordsBelowSp = 2;

struct ChunkCopy {
  Address low = 0;
  Address sp = 0;
  Address bottom = 0;
  std::string bytes;

  bool operator==(const ChunkCopy&) const = default;
};

bool is_of_continuation(const StackFrame& frame, std::string_view method) {
  return frame.method->name == method && frame.method->class_name == "jdk.internal.vm.Continuation";
}

// The newest first, without the empty ones.
std::vector<ChunkCopy> copy_chunks(MemoryReader& memory, JavaHeap& heap, const JavaObject& virtual_thread) {
  std::vector<ChunkCopy> copies;
  const auto continuation = heap.sure_child(virtual_thread, Field::kContinuation);
  auto chunk = continuation ? heap.sure_child(*continuation, Field::kTail) : std::nullopt;
  std::size_t copied = 0;
  for (std::size_t count = 0; chunk; chunk = heap.sure_child(*chunk, Field::kParent)) {
    expect(++count <= kMostChunks, "a stack has over 256 chunks", Reason::kTooLarge);
    expect(chunk->type->name == "jdk.internal.vm.StackChunk", "a continuation has no chunk");
    const auto place = [&](Field words) {
      return chunk->at.address + chunk->type->instance_size +
             static_cast<std::uint32_t>(heap.number(*chunk, words)) * sizeof(Address);
    };
    ChunkCopy copy{.sp = place(Field::kChunkSp), .bottom = place(Field::kChunkBottom)};
    if (copy.sp >= copy.bottom) continue;
    const Address end = place(Field::kChunkSize);
    expect(copy.bottom <= end, "a chunk's frames lie outside it");
    copy.low = copy.sp - kWordsBelowSp * sizeof(Address);
    copied += end - copy.low;
    expect(copied <= MemoryReader::kLargestRead, "a stack is larger than 2 MiB", Reason::kTooLarge);
    copy.bytes = memory.bytes(copy.low, end - copy.low);
    copies.push_back(std::move(copy));
  }
  return copies;
}

}  // namespace

void add_frozen_frames(MemoryReader& memory, JavaHeap& heap, FrameWalker& walker,
                       const JavaObject& virtual_thread, JavaStack& frames, const ReadLock& locks) {
  const std::vector<ChunkCopy> chunks = copy_chunks(memory, heap, virtual_thread);
  expect(copy_chunks(memory, heap, virtual_thread) == chunks, "a virtual thread ran as it was read",
         Reason::kThreadRuns);
  for (const ChunkCopy& chunk : chunks) {
    walker.walk_chunk({chunk.low, chunk.bytes}, chunk.sp, chunk.bottom, frames, locks);
  }
  expect(frames.empty() || is_of_continuation(frames.back(), "enter"),
         "a virtual thread's stack does not reach its root");
}

bool is_continuation_entry(const StackFrame& frame) { return is_of_continuation(frame, "enterSpecial"); }

}  // namespace jvmpulse::hotspot
