#pragma once

#include <cstddef>
#include <functional>

#include "sources/hotspot/profile/sample_unwinder.h"

namespace jvmpulse::hotspot {

// Tries guesses at the first complete frame of one sample. Each CPU has its own, by where the pc lies. Each
// function that guesses says whether the search is over.
class SampleSearch {
 public:
  SampleSearch(const SampleUnwinder::Tools& tools, const ThreadSample& sample, Address stack_base);
  virtual ~SampleSearch() = default;

  UnwoundSample run();

 protected:
  static constexpr Address kSlot = sizeof(Address);
  static constexpr Address kAlignmentAtCalls = 16;
  static constexpr std::size_t kScanInCode = 512;
  static constexpr std::size_t kScanFromLibrary = std::size_t{16} << 10U;
  static constexpr int kMostLinks = 1024;

  virtual bool from_compiled_code(const Blob& blob) = 0;
  virtual bool from_interpreter() = 0;
  // A stub, the VM or a library. A scan may go `reach` bytes up the stack.
  virtual bool from_foreign_code(std::size_t reach) = 0;

  // `guess` adds the frames above the first complete one to top_, and gives that one.
  bool follow(const std::function<Frame()>& guess);
  // The pc is in the body of `blob`, whose frame ends at `end`.
  bool follow_whole_frame(const Blob& blob, Address end);
  // The pc is in the interpreter, whose frame is at fp.
  bool follow_interpreted_frame(Address bytecode);

  // Compiled code and leaf functions may leave fp at an interpreted frame far below. To follow it would skip
  // the frames between.
  bool is_native_frame(Address link);
  bool holds_word(Address slot) const;
  bool holds_code(Address slot) const { return holds_word(slot) && code_.contains(return_address_in(slot)); }
  Address return_address_in(Address slot) const { return stack_.word(slot) & code_.cpu().address_mask; }

  MemoryReader& memory_;
  CodeMap& code_;
  FrameWalker& walker_;
  const InterpreterCodelets& codelets_;
  Address call_stub_;
  const ThreadSample& at_;
  StackCopy stack_;
  JavaStack top_;

 private:
  bool has_entry_frame() const;

  bool is_whole_;
  int guesses_ = 0;
  UnwoundSample result_;
};

// Both throw Misread if the code at the pc cannot be read.
UnwoundSample search_on_x86_64(const SampleUnwinder::Tools& tools, const ThreadSample& sample,
                               Address stack_base);
UnwoundSample search_on_aarch64(const SampleUnwinder::Tools& tools, const ThreadSample& sample,
                                Address stack_base);

}  // namespace jvmpulse::hotspot
