#pragma once

#include "sources/hotspot/heap/java_heap.h"
#include "sources/hotspot/stacks/frame_walker.h"

namespace jvmpulse::hotspot {

// Appends the frames that a virtual thread keeps in the heap: all of them while it is unmounted, and those
// beyond the barrier while it is mounted. Throws if they change as they are read, or do not reach the
// thread's first frame. The caller checks that no collection has begun.
void add_frozen_frames(MemoryReader& memory, JavaHeap& heap, FrameWalker& walker,
                       const JavaObject& virtual_thread, JavaStack& frames, const ReadLock& locks = {});

// The native method by which a carrier enters a virtual thread. The frames above it are that thread's.
bool is_continuation_entry(const StackFrame& frame);

}  // namespace jvmpulse::hotspot
