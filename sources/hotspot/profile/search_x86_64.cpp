#include <algorithm>
#include <cstdint>
#include <string>

#include "sources/hotspot/profile/sample_search.h"

// On x86-64 a call pushes its return address. The guesses are, by where the pc lies:
//
//   compiled code    By the instruction: no frame yet, only fp pushed, or a whole frame. Then a whole frame
//                    with one or two more words pushed.
//   the interpreter  The frame at fp, unless that is still being built.
//   anything else    The return address is at sp. Then a chain of frame pointers leads to one: from fp,
//                    or from one that a library has saved.

namespace jvmpulse::hotspot {
namespace {

constexpr std::uint8_t kPushFp = 0x55;
constexpr std::uint8_t kPopFp = 0x5d;
constexpr std::uint8_t kDirectCall = 0xe8;
constexpr std::size_t kDirectCallLength = 5;
constexpr std::uint8_t kIndirectCall = 0xff;
constexpr std::uint8_t kCallOfRegister = 0xd0;  // plus the register's three bits
// With -XX:+PreserveFramePointer, `mov rbp, rsp` follows the push.
constexpr std::size_t kPushAndMoveLength = 4;

class X86Search final : public SampleSearch {
 public:
  using SampleSearch::SampleSearch;

 private:
  bool from_compiled_code(const Blob& blob) override {
    const auto bare = [&](Address return_slot, Address fp) {
      return holds_code(return_slot) && follow([&] {
               walker_.add_scopes(code_.bare_method(blob), top_);
               return Frame{stack_.word(return_slot), return_slot + kSlot, fp};
             });
    };
    const auto whole = [&](Address pushed) {
      return follow_whole_frame(blob, at_.sp + pushed + blob.frame_size);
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

  bool from_interpreter() override {
    if (!codelets_.enters_method(at_.pc) && follow_interpreted_frame(at_.r13)) return true;
    return scan(kScanInCode, [&](Address slot, Address fp) {
      // A compiled caller's frame was extended for the arguments. r13 has the sp that it had before.
      const auto unextended = [&] { return Frame{stack_.word(slot), at_.r13, fp}; };
      return (at_.r13 > slot && at_.r13 - slot < kScanInCode && follow(unextended)) || returns_to(slot, fp);
    });
  }

  bool from_foreign_code(std::size_t reach) override {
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

  int links_ = 0;
};

}  // namespace

UnwoundSample search_on_x86_64(const SampleUnwinder::Tools& tools, const ThreadSample& sample,
                               Address stack_base) {
  return X86Search(tools, sample, stack_base).run();
}

}  // namespace jvmpulse::hotspot
