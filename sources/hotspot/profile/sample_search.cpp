#include "sources/hotspot/profile/sample_search.h"

#include <utility>

namespace jvmpulse::hotspot {
namespace {

constexpr int kMostGuesses = 128;
// So many exact frames are no accident, though the copy ends before the root.
constexpr std::size_t kFramesThatProveACut = 8;

}  // namespace

SampleSearch::SampleSearch(const SampleUnwinder::Tools& tools, const ThreadSample& sample, Address stack_base)
    : memory_(tools.memory),
      code_(tools.code),
      walker_(tools.walker),
      codelets_(tools.codelets),
      call_stub_(tools.call_stub),
      at_(sample),
      stack_{sample.sp, sample.stack.substr(0, stack_base - sample.sp)},
      is_whole_(stack_.end() == stack_base) {}

UnwoundSample SampleSearch::run() {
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

bool SampleSearch::follow(const std::function<Frame()>& guess) {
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

bool SampleSearch::follow_whole_frame(const Blob& blob, Address end) {
  return follow([&] {
    walker_.add_scopes(code_.scopes_beyond(blob, at_.pc), top_);
    return walker_.caller_above(stack_, end);
  });
}

bool SampleSearch::follow_interpreted_frame(Address bytecode) {
  return at_.sp + walker_.interpreted_frame_size() <= at_.fp && follow([&] {
           walker_.add_interpreted(stack_, at_.fp, top_, bytecode);
           return walker_.caller_of_interpreted(stack_, at_.fp);
         });
}

bool SampleSearch::is_native_frame(Address link) {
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

bool SampleSearch::has_entry_frame() const {
  for (Address slot = at_.sp; holds_word(slot); slot += kSlot) {
    if (return_address_in(slot) == call_stub_) return true;
  }
  return false;
}

bool SampleSearch::holds_word(Address slot) const {
  return stack_.bytes.size() >= kSlot && slot - stack_.low <= stack_.bytes.size() - kSlot;
}

}  // namespace jvmpulse::hotspot
