#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "sources/hotspot/code/code_map.h"
#include "sources/hotspot/stacks/java_stack.h"

// A Java stack has four kinds of frame, and the code that a frame's pc lies in says which it is:
//
//   interpreted   It is linked by fp, and has its Method and a pointer into the bytecode at fixed slots.
//   compiled      Its blob gives its size. The PcDesc at its pc gives a scope for each method inlined there.
//   stub          It has a size, and is no Java frame.
//   entry         The VM or foreign code called Java here. It has an anchor, which leads past the native
//                 frames to the Java frame before them. An empty anchor is the root.
//
// A stack counts only if the walk reaches the root, each frame lies above the one before it, each return
// address has its PcDesc, and each bytecode pointer lies in its method. The bytes may be hostile: the walk
// reads only the copy and the code map, and ends within kMostFrames.

namespace jvmpulse::hotspot {

// The stack goes on beyond what was copied of it.
class BeyondCopy : public Misread {
 public:
  BeyondCopy() : Misread("a stack goes on beyond its copy") {}
};

// Bytes of a stack, by their addresses in the JVM.
struct StackCopy {
  Address end() const { return low + bytes.size(); }
  // Throws BeyondCopy above the copy, and Misread below it.
  template <typename T = std::uint64_t>
  T word(Address at) const {
    expect(at >= low, "a frame lies below its stack");
    if (bytes.size() < sizeof(T) || at - low > bytes.size() - sizeof(T)) throw BeyondCopy();
    return value_at<T>(bytes, at - low);
  }

  Address low = 0;
  std::string_view bytes;
};

// The registers of a frame that has made a call.
struct Frame {
  Address pc = 0;
  Address sp = 0;
  Address fp = 0;
};

enum class WalkEnd {
  kRoot,
  kBarrier,  // the older frames of this virtual thread lie in the heap
};

// How a frame holds the reference to an object that it has locked.
enum class StoredAs { kWide, kNarrow, kConstant };
// Is told of each lock, the newest first, and of the index of the frame that holds it. It may be null.
using ReadLock = std::function<void(std::size_t frame, std::uint64_t stored, StoredAs form)>;

// Each function that takes `frames` appends to them, and leaves what it had got when it throws.
class FrameWalker {
 public:
  static constexpr std::size_t kMostFrames = 32'768;

  FrameWalker(MemoryReader& memory, const HotSpotJvm& jvm, CodeMap& code);

  // From a complete frame to the root or a barrier, where it leaves `frame`. Throws if it reaches neither.
  WalkEnd walk(const StackCopy& stack, Frame& frame, JavaStack& frames, const ReadLock& locks = {});
  // The frames from `sp` to `bottom` of a StackChunk, in which frame pointers are distances in words.
  void walk_chunk(const StackCopy& chunk, Address sp, Address bottom, JavaStack& frames,
                  const ReadLock& locks = {});

  // For the top frame of a thread that runs. `bytecode` counts in place of the frame's own pointer if it lies
  // in the method.
  void add_interpreted(const StackCopy& stack, Address fp, JavaStack& frames, Address bytecode = 0,
                       const ReadLock& locks = {});
  void add_scopes(const Scopes& scopes, JavaStack& frames) { add_scopes(scopes, {}, {}, frames, {}); }
  Frame caller_of_interpreted(const StackCopy& stack, Address fp) const;
  // The caller of a frame that ends at `end`, with the return address and the caller's fp.
  Frame caller_above(const StackCopy& stack, Address end) const;
  // The frame that the JavaFrameAnchor at `anchor` in `memory` names. An sp of 0 is the root.
  Frame anchored(const StackCopy& memory, Address anchor, const StackCopy& stack) const;

  // The lowest of the slots that every interpreted frame has, in bytes below its fp.
  std::uint64_t interpreted_frame_size() const { return bytecode_at_ + sizeof(Address); }
  // After kBarrier, and from then on: where a JavaThread points to its ContinuationEntry.
  std::uint64_t entry_offset() const { return entry_offset_; }
  // The frame of the carrier that has mounted a virtual thread, from that ContinuationEntry.
  Frame carrier_at(const StackCopy& stack, Address entry) const;

 private:
  void add_compiled(const Blob& blob, const StackCopy& stack, Frame frame, JavaStack& frames,
                    const ReadLock& locks);
  void add_scopes(const Scopes& scopes, const StackCopy& stack, const Frame& frame, JavaStack& frames,
                  const ReadLock& locks);
  StackFrame& add_frame(JavaStack& frames, std::shared_ptr<const JavaMethod> method, int line);
  void add_lock(const JavaStack& frames, std::uint64_t stored, StoredAs form, const ReadLock& locks);
  bool is_barrier(Address pc);

  MemoryReader& memory_;
  CodeMap& code_;
  Address call_stub_;
  std::uint64_t bytecode_at_;  // below fp
  std::uint64_t wrapper_anchor_, anchor_sp_, anchor_pc_, anchor_fp_;
  bool has_continuations_;
  std::uint64_t entry_size_;
  Address barrier_ = 0;
  std::uint64_t entry_offset_ = 0;
};

}  // namespace jvmpulse::hotspot
