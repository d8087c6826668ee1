#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "sources/hotspot/arch/aarch64_code.h"
#include "sources/hotspot/profile/sample_search.h"

// On aarch64 a call leaves its return address in lr, and sp is always aligned. So only the instructions say
// whether a frame is there. The guesses are, by where the pc lies:
//
//   compiled code    If it is about to save fp and lr, or to return, the caller is in those registers. Else
//                    it has only pushed them, or has a whole frame, perhaps with two more words pushed.
//   the interpreter  The frame at fp. But while that is built or removed, a compiled caller is in lr.
//   anything else    lr, if it leads to the code cache. Else the chain of records from fp leads there.
//
// HotSpot's code keeps its record of fp and lr at the top of a frame, but C keeps it at the bottom. So a
// return from C does not say where the caller's frame begins. It is sought upwards from the record.

namespace jvmpulse::hotspot {
namespace {

class Aarch64Search final : public SampleSearch {
 public:
  using SampleSearch::SampleSearch;

 private:
  using Instruction = aarch64::Instruction;
  using RecordUse = aarch64::RecordUse;

  static constexpr Address kRecordSize = 2 * kSlot;
  // Enough for the check of an inline cache and a whole prologue.
  static constexpr Address kCodeAhead = 40 * sizeof(Instruction);
  // Between a push and its call, or the rest of its frame, an address or a size is put together.
  static constexpr Address kCodeBehind = 5 * sizeof(Instruction);
  static constexpr Address kLargestForeignFrame = 4096;
  static constexpr int kMostCheckedRecords = 256;

  bool from_compiled_code(const Blob& blob) override {
    const auto bare = [&](const Frame& caller) {
      return code_.contains(caller.pc) && follow([&] {
               walker_.add_scopes(code_.bare_method(blob), top_);
               return caller;
             });
    };
    const bool is_in_prologue = at_.pc < blob.frame_complete;
    const auto use = is_in_prologue
                         ? aarch64::next_record_use(code_until(blob.frame_complete), aarch64::AtJump::kGoOn)
                         : aarch64::next_record_use(code_until(end_of(blob)));
    if (use && use->end) {
      const Address end = at_.sp + static_cast<Address>(*use->end);
      const bool is_in_record = use->kind == RecordUse::Kind::kRestores;
      const Frame caller = is_in_record ? walker_.caller_above(stack_, end) : Frame{lr(), end, at_.fp};
      // The body saves lr too, around a call of the VM. By then it may hold the end of an earlier call.
      const bool is_stale =
          !is_in_prologue && use->kind != RecordUse::Kind::kReturns && holds(blob, caller.pc);
      if (!is_stale && (is_in_record ? follow_whole_frame(blob, end) : bare(caller))) return true;
    }
    const Address end = at_.sp + blob.frame_size;
    if (aarch64::ends_with_pushed_pair(memory_.bytes(at_.pc - kCodeBehind, kCodeBehind))) {
      const bool has_only_record = holds_word(at_.sp + kSlot) && return_address_in(at_.sp + kSlot) == lr() &&
                                   (is_in_prologue || !holds(blob, lr()));
      if (has_only_record && bare(record_at(at_.sp))) return true;
      if (follow_whole_frame(blob, end + kRecordSize)) return true;
    }
    return follow_whole_frame(blob, end) || follow_whole_frame(blob, end + kRecordSize) ||
           (!holds(blob, lr()) && bare({lr(), at_.sp, at_.fp})) || scan(kScanInCode, bare);
  }

  bool from_interpreter() override {
    const Blob& interpreter = code_.blob_at(at_.pc);
    // An interpreted caller has its own frame at fp. For any other, fp may be that of an older frame.
    if (code_.contains(lr()) && !holds(interpreter, lr()) && lacks_interpreted_frame(interpreter)) {
      // The caller's frame was extended for the arguments. The sp that it had before is in x19, or to JDK 19
      // in x13.
      for (const Address sp : {at_.x19, at_.r13}) {
        const bool is_near = sp - at_.sp < kLargestForeignFrame && sp % kAlignmentAtCalls == 0;
        if (is_near && follow([&] { return Frame{lr(), sp, at_.fp}; })) return true;
      }
      if (returns_to({lr(), at_.sp, at_.fp})) return true;
    }
    return follow_interpreted_frame(at_.x22) ||
           (holds_code(at_.fp + kSlot) && returns_to(record_at(at_.fp))) ||
           scan(kScanInCode, [&](const Frame& caller) { return returns_to(caller); });
  }

  bool lacks_interpreted_frame(const Blob& interpreter) {
    if (codelets_.enters_method(at_.pc)) return !has_saved_lr();
    const auto use = aarch64::next_record_use(code_until(end_of(interpreter)));
    return use && use->kind == RecordUse::Kind::kReturns;
  }

  bool from_foreign_code(std::size_t reach) override {
    const bool has_frame = has_saved_lr() && is_native_frame(at_.fp);
    if (!has_frame && returns_to({lr(), at_.sp, at_.fp})) return true;
    Address link = at_.fp;
    for (int links = 0; link >= at_.sp && links < kMostLinks && is_native_frame(link); ++links) {
      const Frame caller = record_at(link);
      if (code_.contains(caller.pc) && !is_in_unsized_stub(caller.pc)) {
        if (returns_to(caller)) return true;
        break;
      }
      if (caller.fp <= link) break;
      link = caller.fp;
    }
    return scan(reach, [&](const Frame& caller) {
      const bool is_stale = !code_.contains(at_.pc) && method_called_before(caller.pc) != nullptr;
      return !is_stale && returns_to(caller);
    });
  }

  // Tries each record that leads into the code cache.
  template <typename Try>
  bool scan(std::size_t reach, const Try& as_caller) {
    for (Address record = at_.sp; record - at_.sp < reach && holds_word(record + kSlot);
         record += kRecordSize) {
      if (holds_code(record + kSlot) && as_caller(record_at(record))) return true;
    }
    return false;
  }

  // The frame of `caller` begins at its sp or above.
  bool returns_to(const Frame& caller) {
    const Blob* const blob = find_blob(caller.pc);
    if (blob == nullptr) return false;
    if (caller.pc == call_stub_ || blob->frame_size == 0) return follow([&] { return caller; });

    const auto begins_at = [&](Address sp) {
      return is_own_record(sp + blob->frame_size - kRecordSize, *blob) && follow([&] {
               const Frame frame{caller.pc, sp, caller.fp};
               if (blob->kind != Blob::Kind::kCompiled || blob->is_deopt_handler(frame.pc)) return frame;
               // Calls to intrinsics and to the VM's leaf functions have no PcDesc, so the next one stands
               // in.
               expect(aarch64::is_call(instruction_before(frame.pc)), "a return address follows no call");
               walker_.add_scopes(code_.scopes_beyond(*blob, frame.pc - 1), top_);
               return walker_.caller_above(stack_, sp + blob->frame_size);
             });
    };
    // Wrappers and most stubs point fp at their record.
    const Address by_fp = caller.fp + kRecordSize - blob->frame_size;
    if (blob->kind != Blob::Kind::kCompiled && by_fp - caller.sp < SampleRing::kLargestRecord &&
        is_native_frame(caller.fp) && begins_at(by_fp))
      return true;
    for (Address sp = caller.sp; sp - caller.sp < kLargestForeignFrame && holds_word(sp + kSlot);
         sp += kAlignmentAtCalls) {
      // Compiled code may push the return address before it calls a leaf function.
      if (return_address_in(sp + kSlot) != caller.pc || blob->frame_size == kRecordSize) {
        if (begins_at(sp)) return true;
      }
    }
    return false;
  }

  // Whether `record` may be that of a frame of `blob`: it leads to code, and not to the call of another
  // method.
  bool is_own_record(Address record, const Blob& blob) {
    if (!holds_code(record + kSlot) || ++checked_records_ > kMostCheckedRecords) return false;
    const Blob* const called = method_called_before(return_address_in(record + kSlot));
    return called == nullptr || called->method == blob.method;
  }

  // The compiled method that a direct call before `pc` leads to. A far call leads to a jump in its own blob.
  const Blob* method_called_before(Address pc) {
    const auto distance = attempt([&] { return aarch64::call_distance(instruction_before(pc)); });
    if (!distance || !*distance) return nullptr;
    const Blob* const called = find_blob(pc - sizeof(Instruction) + static_cast<Address>(**distance));
    return called != nullptr && called->has_method() && !holds(*called, pc) ? called : nullptr;
  }

  bool is_in_unsized_stub(Address pc) {
    const Blob* const blob = find_blob(pc);
    return pc != call_stub_ && blob != nullptr && blob->kind == Blob::Kind::kStub && blob->frame_size == 0;
  }

  // Whether fp is at the record of the function that the pc is in, which has made no call yet.
  bool has_saved_lr() const {
    return at_.fp - at_.sp < kLargestForeignFrame && holds_word(at_.fp + kSlot) &&
           return_address_in(at_.fp + kSlot) == lr();
  }

  const Blob* find_blob(Address pc) {
    if (!code_.contains(pc)) return nullptr;
    const auto blob = attempt([&] { return &code_.blob_at(pc); });
    return blob ? *blob : nullptr;
  }

  static Address end_of(const Blob& blob) { return blob.identity.address + blob.identity.size; }
  static bool holds(const Blob& blob, Address pc) { return pc - blob.identity.address < blob.identity.size; }
  Address lr() const { return at_.lr & code_.cpu().address_mask; }
  Frame record_at(Address record) const { return walker_.caller_above(stack_, record + kRecordSize); }
  Instruction instruction_before(Address pc) { return memory_.get<Instruction>(pc - sizeof(Instruction)); }
  std::string code_until(Address end) { return memory_.bytes(at_.pc, std::min(kCodeAhead, end - at_.pc)); }

  int checked_records_ = 0;
};

}  // namespace

UnwoundSample search_on_aarch64(const SampleUnwinder::Tools& tools, const ThreadSample& sample,
                                Address stack_base) {
  return Aarch64Search(tools, sample, stack_base).run();
}

}  // namespace jvmpulse::hotspot
