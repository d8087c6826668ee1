#include "sources/hotspot/stacks/frame_walker.h"

#include <utility>

namespace jvmpulse::hotspot {
namespace {

constexpr std::uint64_t kStackWord = sizeof(Address);
constexpr std::uint64_t kStackAlignment = 16;

// The slots of an interpreted frame, in words from its fp.
constexpr int kReturnSlot = 1;
constexpr int kCallerSpSlot = -1;
constexpr int kMethodSlot = -3;
constexpr int kBytecodeSlotOfJdk8 = -7;
// An interpreted frame's entry for a lock has the displaced header, then the object.
constexpr std::uint64_t kLockEntrySize = 2 * kStackWord;
constexpr std::uint64_t kMostLockEntries = 256;

// JDK 21 and 25 do not list it.
constexpr std::uint64_t kUsualContinuationEntrySize = 64;

Address slot_at(Address base, std::int64_t words) { return base + static_cast<Address>(words) * kStackWord; }

}  // namespace

FrameWalker::FrameWalker(MemoryReader& memory, const HotSpotJvm& jvm, CodeMap& code)
    : memory_(memory),
      code_(code),
      call_stub_(memory.pointer(jvm.tables().field({"StubRoutines::_call_stub_return_address"}))),
      bytecode_at_(slot_at(
          0, jvm.tables().find({"CodeCache::_heap"}) ? -kBytecodeSlotOfJdk8 : -code.cpu().bytecode_slot)),
      wrapper_anchor_(jvm.tables().field({"JavaCallWrapper::_anchor"})),
      anchor_sp_(jvm.tables().field({"JavaFrameAnchor::_last_Java_sp"})),
      anchor_pc_(jvm.tables().field({"JavaFrameAnchor::_last_Java_pc"})),
      anchor_fp_(jvm.tables().field({"JavaFrameAnchor::_last_Java_fp"})),
      has_continuations_(jvm.tables().find({"JavaThread::_vthread"}).has_value()),
      entry_size_(jvm.tables().find_size({"ContinuationEntry"}).value_or(kUsualContinuationEntrySize)) {}

WalkEnd FrameWalker::walk(const StackCopy& stack, Frame& frame, JavaStack& frames, const ReadLock& locks) {
  for (std::size_t steps = 0; steps < kMostFrames; ++steps) {
    Frame caller;
    if (frame.pc == call_stub_) {
      const Address wrapper = stack.word(slot_at(frame.fp, code_.cpu().call_wrapper_slot));
      expect(frame.sp < frame.fp && frame.fp < wrapper, "an entry frame has no anchor");
      caller = anchored(stack, wrapper + wrapper_anchor_, stack);
      if (caller.sp == 0) return WalkEnd::kRoot;
    } else if (const Blob& blob = code_.blob_at(frame.pc); blob.kind == Blob::Kind::kInterpreter) {
      expect(frame.fp >= frame.sp, "an interpreted frame lies below its callee");
      add_interpreted(stack, frame.fp, frames, 0, locks);
      caller = caller_of_interpreted(stack, frame.fp);
    } else if (blob.kind == Blob::Kind::kUpcall) {
      caller = anchored(stack, frame.sp + blob.anchor_offset, stack);
      if (caller.sp == 0) return WalkEnd::kRoot;
    } else if (blob.frame_size > 0) {
      if (blob.has_method()) add_compiled(blob, stack, frame, frames, locks);
      caller = caller_above(stack, frame.sp + blob.frame_size);
    } else {
      expect(is_barrier(frame.pc), "a stub does not give the size of its frame");
      return WalkEnd::kBarrier;
    }
    expect(caller.sp > frame.sp, "a frame lies below its callee");
    frame = caller;
  }
  throw Misread("a stack has over 32,768 frames", Reason::kTooLarge);
}

void FrameWalker::walk_chunk(const StackCopy& chunk, Address sp, Address bottom, JavaStack& frames,
                             const ReadLock& locks) {
  const auto follow = [&](Address origin, Address at) {
    return slot_at(origin, chunk.word<std::int64_t>(at));
  };
  // An interpreted callee extends a compiled frame downwards. Its slots still count from where it began.
  Address unextended_sp = sp;
  while (sp < bottom) {
    const Frame saved = caller_above(chunk, sp);
    const Blob& blob = code_.blob_at(saved.pc);
    const Address before = sp;
    if (blob.kind == Blob::Kind::kInterpreter) {
      const Address fp = follow(sp - 2 * kStackWord, sp - 2 * kStackWord);
      add_interpreted(chunk, fp, frames, 0, locks);
      const Address first_local = follow(fp, fp - bytecode_at_ + kStackWord);
      if (first_local + kStackWord >= bottom) return;
      sp = fp + 2 * kStackWord;
      unextended_sp = follow(fp, slot_at(fp, kCallerSpSlot));
    } else {
      expect(blob.frame_size > 0, "a stub does not give the size of its frame");
      if (blob.has_method()) add_compiled(blob, chunk, {saved.pc, unextended_sp, saved.fp}, frames, locks);
      sp = unextended_sp += blob.frame_size;
    }
    expect(sp > before, "a frame lies below its callee");
  }
}

void FrameWalker::add_interpreted(const StackCopy& stack, Address fp, JavaStack& frames, Address bytecode,
                                  const ReadLock& locks) {
  expect(fp % kStackWord == 0, "a frame pointer is odd");
  const Address address = stack.word(slot_at(fp, kMethodSlot));
  const Method& method = code_.method_at(address);
  if (method.name->is_native) {
    add_frame(frames, method.name, 0);
    return;
  }
  if (!method.has_bytecode_at(bytecode)) bytecode = stack.word(fp - bytecode_at_);
  expect(method.has_bytecode_at(bytecode), "a frame's bytecode lies outside its method");
  add_frame(frames, method.name, method.line_at(static_cast<std::uint32_t>(bytecode - method.bytecode)));
  if (!locks) return;

  // The word at which the entries end says where they start: as an address, or in words from fp.
  const Address end = fp - interpreted_frame_size();
  const auto start = stack.word<std::int64_t>(end);
  Address entry = start < 0 ? slot_at(fp, start) : static_cast<Address>(start);
  expect(end - entry <= kMostLockEntries * kLockEntrySize, "a frame's locks lie outside it");
  for (; entry < end; entry += kLockEntrySize) {
    add_lock(frames, stack.word(entry + kStackWord), StoredAs::kWide, locks);
  }
}

void FrameWalker::add_compiled(const Blob& blob, const StackCopy& stack, Frame frame, JavaStack& frames,
                               const ReadLock& locks) {
  if (blob.is_deopt_handler(frame.pc)) frame.pc = stack.word(frame.sp + blob.original_pc_offset);
  add_scopes(code_.scopes_at(blob, frame.pc), stack, frame, frames, locks);
}

void FrameWalker::add_scopes(const Scopes& scopes, const StackCopy& stack, const Frame& frame,
                             JavaStack& frames, const ReadLock& locks) {
  for (const Scope& scope : scopes) {
    StackFrame& added = add_frame(frames, scope.method, scope.line);
    added.is_inlined = &scope != &scopes.back();
    if (!locks) continue;
    for (const LockPlace& place : scope.locks) {
      if (place.kind == LockPlace::Kind::kConstant) {
        add_lock(frames, memory_.pointer(place.at), StoredAs::kConstant, locks);
      } else if (place.kind == LockPlace::Kind::kFramePointer) {
        add_lock(frames, place.is_narrow ? static_cast<std::uint32_t>(frame.fp) : frame.fp,
                 place.is_narrow ? StoredAs::kNarrow : StoredAs::kWide, locks);
      } else if (place.is_narrow) {
        add_lock(frames, stack.word<std::uint32_t>(frame.sp + place.at), StoredAs::kNarrow, locks);
      } else {
        add_lock(frames, stack.word(frame.sp + place.at), StoredAs::kWide, locks);
      }
    }
  }
}

StackFrame& FrameWalker::add_frame(JavaStack& frames, std::shared_ptr<const JavaMethod> method, int line) {
  expect(frames.size() < kMostFrames, "a stack has over 32,768 frames", Reason::kTooLarge);
  return frames.emplace_back(StackFrame{.method = std::move(method), .line = line});
}

void FrameWalker::add_lock(const JavaStack& frames, std::uint64_t stored, StoredAs form,
                           const ReadLock& locks) {
  memory_.charge(1);
  if (stored != 0) locks(frames.size() - 1, stored, form);
}

Frame FrameWalker::caller_of_interpreted(const StackCopy& stack, Address fp) const {
  return {stack.word(slot_at(fp, kReturnSlot)) & code_.cpu().address_mask,
          stack.word(slot_at(fp, kCallerSpSlot)), stack.word(fp)};
}

Frame FrameWalker::caller_above(const StackCopy& stack, Address end) const {
  return {stack.word(end - kStackWord) & code_.cpu().address_mask, end, stack.word(end - 2 * kStackWord)};
}

Frame FrameWalker::anchored(const StackCopy& memory, Address anchor, const StackCopy& stack) const {
  Frame frame{memory.word(anchor + anchor_pc_), memory.word(anchor + anchor_sp_),
              memory.word(anchor + anchor_fp_)};
  if (frame.sp != 0 && frame.pc == 0) frame.pc = stack.word(frame.sp - kStackWord);
  frame.pc &= code_.cpu().address_mask;
  return frame;
}

// The entry lies at the bottom of the frame of Continuation.enterSpecial.
Frame FrameWalker::carrier_at(const StackCopy& stack, Address entry) const {
  const std::uint64_t aligned = (entry_size_ + kStackAlignment - 1) / kStackAlignment * kStackAlignment;
  return caller_above(stack, entry + aligned + 2 * kStackWord);
}

bool FrameWalker::is_barrier(Address pc) {
  if (pc == barrier_) return true;
  if (!has_continuations_) return false;
  const auto offset = code_.cpu().entry_loaded_by_barrier(memory_.bytes(pc, Cpu::kBarrierCodeSize));
  if (!offset) return false;
  barrier_ = pc;
  entry_offset_ = *offset;
  return true;
}

}  // namespace jvmpulse::hotspot
