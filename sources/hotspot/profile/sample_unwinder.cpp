#include "sources/hotspot/profile/sample_unwinder.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

namespace jvmpulse::hotspot {
namespace {

constexpr Address kSlot = sizeof(Address);
constexpr Address kAlignmentAtCalls = 16;

constexpr std::uint8_t kPushFp = 0x55;
constexpr std::uint8_t kPopFp = 0x5d;
constexpr std::uint8_t kDirectCall = 0xe8;
constexpr std::size_t kDirectCallLength = 5;
constexpr std::uint8_t kIndirectCall = 0xff;
constexpr std::uint8_t kCallOfRegister = 0xd0;  // plus the register's three bits
// With -XX:+PreserveFramePointer, `mov rbp, rsp` follows the push.
constexpr std::size_t kPushAndMoveLength = 4;

// So many exact frames are no accident, though the copy ends before the root.
constexpr std::size_t kFramesThatProveACut = 8;

}  // namespace

// The guesses for one sample. Each function that gives a bool says whether the search is over.
class SampleUnwinder::Search {
 public:
  Search(SampleUnwinder& unwinder, const ThreadSample& sample, Address stack_base)
      : memory_(unwinder.memory_),
        code_(unwinder.code_),
        walker_(unwinder.walker_),
        codelets_(unwinder.codelets_),
        call_stub_(unwinder.call_stub_),
        at_(sample),
        stack_{sample.sp, sample.stack.substr(0, stack_base - sample.sp)},
        is_whole_(stack_.end() == stack_base) {}

  UnwoundSample run() {
    if (!code_.contains(at_.pc)) {
      if (!from_foreign_code(kScanFromLibrary) && is_whole_ && !has_entry_frame())
        result_.end = UnwoundSample::End::kNoJavaFrames;
    } else if (const Blob& blob = code_.blob_at(at_.pc); blob.has_method()) {
      from_compiled_code(blob);
    } else if (blob.kind == Blob::Kind::kInterpreter) {
      from_interpreter();
    } else {
      from_foreign_code(kScanInCode);
    }
    return std::move(result_);
  }

 private:
  // `guess` adds the frames above the first complete one to top_, and gives that one.
  template <typename Guess>
  bool follow(const Guess& guess) {
    if (++guesses_ > kMostGuesses) return true;
    top_.clear();
    std::size_t guessed = FrameWalker::kMostFrames;
    try {
      Frame frame = guess();
      guessed = top_.size();
      const bool is_root = walker_.walk(stack_, frame, top_) == WalkEnd::kRoot;
      if (top_.empty() && !is_root) return false;
      result_.end = is_root ? UnwoundSample::End::kRoot : UnwoundSample::End::kBarrier;
      result_.barrier = frame;
    } catch (const BeyondCopy&) {
      if (is_whole_ || top_.size() < guessed + kFramesThatProveACut) return false;
      result_.end = UnwoundSample::End::kCut;
    } catch (const Misread&) {
      return false;
    }
    result_.stack = std::move(top_);
    return true;
  }

  bool from_compiled_code(const Blob& blob) {
    const auto bare = [&](Address return_slot, Address fp) {
      return holds_code(return_slot) && follow([&] {
               walker_.add_scopes(code_.bare_method(blob), top_);
               return Frame{stack_.word(return_slot), return_slot + kSlot, fp};
             });
    };
    const auto whole = [&](Address pushed) {
      return follow([&] {
        walker_.add_scopes(code_.scopes_beyond(blob, at_.pc), top_);
        return walker_.caller_above(stack_, at_.sp + pushed + blob.frame_size);
      });
    };
    if (at_.sp % kAlignmentAtCalls != 0) {
      if (bare(at_.sp, at_.fp) || whole(kSlot)) return true;
    } else {
      const std::string code = memory_.bytes(at_.pc - kPushAndMoveLength, kPushAndMoveLength + 1);
      const auto is = [&](std::size_t index, std::uint8_t byte) {
        return value_at<std::uint8_t>(code, index) == byte;
      };
      const bool is_in_prologue = at_.pc < blob.frame_complete;
      // Not every compiler says where its prologue ends, so a push is also known by what it pushed.
      const bool has_only_fp = is(kPushAndMoveLength, kPopFp) ||
                               (is(kPushAndMoveLength - 1, kPushFp) && stack_.word(at_.sp) == at_.fp) ||
                               (is(0, kPushFp) && at_.fp == at_.sp);
      if (has_only_fp && bare(at_.sp + kSlot, stack_.word(at_.sp))) return true;
      if (is_in_prologue && bare(at_.sp + blob.frame_size - kSlot, at_.fp)) return true;
      if (whole(0) || whole(2 * kSlot)) return true;
    }
    return scan(kScanInCode, bare);
  }

  bool from_interpreter() {
    const bool has_frame =
        !codelets_.enters_method(at_.pc) && at_.sp + walker_.interpreted_frame_size() <= at_.fp;
    const auto own_frame = [&] {
      walker_.add_interpreted(stack_, at_.fp, top_, at_.r13);
      return walker_.caller_of_interpreted(stack_, at_.fp);
    };
    if (has_frame && follow(own_frame)) return true;
    return scan(kScanInCode, [&](Address slot, Address fp) {
      // A compiled caller's frame was extended for the arguments. r13 has the sp that it had before.
      const auto unextended = [&] { return Frame{stack_.word(slot), at_.r13, fp}; };
      return (at_.r13 > slot && at_.r13 - slot < kScanInCode && follow(unextended)) || returns_to(slot, fp);
    });
  }

  // A stub, the VM or a library.
  bool from_foreign_code(std::size_t reach) {
    const auto unless_stale = [&](Address slot, Address fp) {
      return holds_code(slot) && !follows_call_of_method(stack_.word(slot)) && returns_to(slot, fp);
    };
    if (unless_stale(at_.sp, at_.fp) || along_links(at_.fp, at_.sp)) return true;
    // The C library keeps no frame pointer, but it saves its caller's before it uses the register.
    for (Address slot = at_.sp; !code_.contains(at_.pc) && slot - at_.sp < kScanInCode && holds_word(slot);
         slot += kSlot) {
      if (along_links(stack_.word(slot), slot + kSlot)) return true;
    }
    return scan(reach, unless_stale);
  }

  // Follows frame pointers to the first frame that returns into the code cache.
  bool along_links(Address link, Address lowest) {
    for (; link >= lowest && links_++ < kMostLinks && is_native_frame(link); link = stack_.word(link)) {
      if (holds_code(link + kSlot))
        return !follows_call_of_method(stack_.word(link + kSlot)) &&
               returns_to(link + kSlot, stack_.word(link));
      lowest = link + 2 * kSlot;
    }
    return false;
  }

  // Tries each word that points into the code cache, with fp as it is and then the word below.
  template <typename Try>
  bool scan(std::size_t reach, const Try& as_return_address) {
    for (Address offset = 0; offset < std::min(reach, stack_.bytes.size()); offset += kSlot) {
      const Address slot = at_.sp + offset;
      if (!holds_code(slot)) continue;
      if (as_return_address(slot, at_.fp)) return true;
      if (offset > 0 && stack_.word(slot - kSlot) != at_.fp &&
          as_return_address(slot, stack_.word(slot - kSlot)))
        return true;
    }
    return false;
  }

  // Calls to intrinsics and to the VM's leaf functions have no PcDesc, so the next one stands in.
  bool returns_to(Address slot, Address fp) {
    return follow([&] {
      const Frame frame{stack_.word(slot), slot + kSlot, fp};
      if (frame.pc == call_stub_) return frame;
      const Blob& blob = code_.blob_at(frame.pc);
      expect(!codelets_.has_no_frame(frame.pc), "fp may be that of an older frame");
      if (blob.kind != Blob::Kind::kCompiled || blob.is_deopt_handler(frame.pc) || !follows_call(frame.pc))
        return frame;
      walker_.add_scopes(code_.scopes_beyond(blob, frame.pc - 1), top_);
      return walker_.caller_above(stack_, frame.sp + blob.frame_size);
    });
  }

  bool follows_call(Address pc) {
    const std::string code = memory_.bytes(pc - kDirectCallLength, kDirectCallLength);
    return value_at<std::uint8_t>(code, 0) == kDirectCall ||
           (value_at<std::uint8_t>(code, 3) == kIndirectCall &&
            (value_at<std::uint8_t>(code, 4) & ~7U) == kCallOfRegister);
  }

  // Whether a direct call of a compiled method lies before `pc`. That method's frame would come first, so
  // a library does not return there.
  bool follows_call_of_method(Address pc) {
    if (code_.contains(at_.pc)) return false;  // a stub may lie on the way to that method
    const auto does = attempt([&] {
      const std::string code = memory_.bytes(pc - kDirectCallLength, kDirectCallLength);
      const Address target = pc + static_cast<Address>(std::int64_t{value_at<std::int32_t>(code, 1)});
      return value_at<std::uint8_t>(code, 0) == kDirectCall && code_.contains(target) &&
             code_.blob_at(target).has_method();
    });
    return does && *does;
  }

  // Compiled code and leaf functions may leave fp at an interpreted frame far below. To follow it would skip
  // the frames between.
  bool is_native_frame(Address link) {
    if (link % kSlot != 0 || !holds_word(link) || !holds_word(link + kSlot)) return false;
    if (link - at_.sp < walker_.interpreted_frame_size()) return true;
    const Address caller_sp = walker_.caller_of_interpreted(stack_, link).sp;
    if (caller_sp <= link || caller_sp - link > SampleRing::kLargestRecord) return true;
    return !attempt([&] {
      JavaStack unused;
      walker_.add_interpreted(stack_, link, unused);
      return true;
    });
  }

  bool has_entry_frame() const {
    for (Address slot = at_.sp; holds_word(slot); slot += kSlot) {
      if (stack_.word(slot) == call_stub_) return true;
    }
    return false;
  }

  bool holds_word(Address slot) const {
    return stack_.bytes.size() >= kSlot && slot - stack_.low <= stack_.bytes.size() - kSlot;
  }
  bool holds_code(Address slot) const { return holds_word(slot) && code_.contains(stack_.word(slot)); }

  MemoryReader& memory_;
  CodeMap& code_;
  FrameWalker& walker_;
  const InterpreterCodelets& codelets_;
  Address call_stub_;
  const ThreadSample& at_;
  StackCopy stack_;
  bool is_whole_;
  int guesses_ = 0;
  int links_ = 0;
  JavaStack top_;
  UnwoundSample result_;
};

SampleUnwinder::SampleUnwinder(MemoryReader& memory, const HotSpotJvm& jvm, CodeMap& code,
                               FrameWalker& walker)
    : memory_(memory),
      code_(code),
      walker_(walker),
      codelets_(memory, jvm.tables()),
      call_stub_(memory.pointer(jvm.tables().field({"StubRoutines::_call_stub_return_address"}))) {}

UnwoundSample SampleUnwinder::unwind(const ThreadSample& sample, Address stack_base) {
  if (sample.sp >= stack_base) return {};
  auto unwound = attempt([&] { return Search(*this, sample, stack_base).run(); });
  return unwound ? std::move(*unwound) : UnwoundSample{};
}

}  // namespace jvmpulse::hotspot
