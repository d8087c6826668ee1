#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "tests/sources/hotspot/arch/aarch64_instructions.h"
#include "tests/sources/hotspot/profile/fake_code.h"

namespace jvmpulse::hotspot::aarch64 {
namespace {

// main, which is interpreted, has called the compiled method `outer`.
class Aarch64SearchTest : public testing::Test {
 protected:
  static constexpr Address kPrologueEnd = 24, kEpilogue = 80, kStep = sizeof(Instruction);
  static constexpr Address kSignature = Address{0x5b} << 48U;

  Aarch64SearchTest() {
    for (const auto& [method, callee] : {std::pair{code_.inner, code_.stub}, {code_.outer, code_.inner}}) {
      write(method, std::vector(32, kNop));
      write(method, {kSkip, kBelowSpToX9, kTouchX9, kGrow32, kSaveRecord});
      code_.end_prologue(method, kPrologueEnd);
      const Address call = method + FakeCode::kReturn - kStep;
      write(call, {static_cast<Instruction>(0x94000000 | ((callee - call) / kStep & 0x3ffffff))});
      write(method + FakeCode::kLeafReturn - 2 * kStep, {kPushX9, kCallX8, kShrink16});
      write(method + kEpilogue, {kLoadRecord, kShrink32, kCompareSp, kSkipIfHigher, kRet});
    }
    thread_.enter_compiled(code_.interpreter);
  }

  void write(Address at, const std::vector<Instruction>& code) { code_.image.write(at, assemble(code)); }
  void pop(std::size_t words) { thread_.stack.erase(0, words * sizeof(Address)); }
  // Its record lies below its other words.
  void enter_c_function(Address from, const std::vector<Address>& words = {0, 0}) {
    for (const Address word : words) thread_.push(word);
    thread_.enter_native(from);
  }
  std::string names_at(Address pc, Address lr, Address x19 = 0) const {
    ThreadSample sample = thread_.at(pc);
    sample.lr = lr;
    sample.x19 = x19;
    return code_.names_in(sample, FakeThread::kBase);
  }
  Address call_in_outer() const { return code_.outer + FakeCode::kReturn; }
  Address leaf_call_in_outer() const { return code_.outer + FakeCode::kLeafReturn; }

  FakeCode code_{EM_AARCH64};
  FakeThread thread_{code_};
};

TEST_F(Aarch64SearchTest, EachStepOfAPrologueHasTheSameStack) {
  const auto step = [&](Address index) { return names_at(code_.inner + index * kStep, call_in_outer()); };
  for (Address index = 0; index < 4; ++index) EXPECT_EQ(step(index), "inner outer main .") << index;
  thread_.grow(FakeCode::kFrameWords);
  EXPECT_EQ(step(4), "inner outer main .");
  pop(FakeCode::kFrameWords);
  thread_.enter_compiled(call_in_outer());
  EXPECT_EQ(step(5), "inner outer main .");
}

TEST_F(Aarch64SearchTest, ALargeFrameIsPushedAndPoppedInTwoSteps) {
  write(code_.inner + 2 * kStep, {kPushRecord, kSpToFp, kGrow16});
  write(code_.inner + kEpilogue, {kShrink16, kPopRecord});
  EXPECT_EQ(names_at(code_.inner + 2 * kStep, call_in_outer()), "inner outer main .");
  thread_.enter_native(call_in_outer());
  EXPECT_EQ(names_at(code_.inner + 4 * kStep, call_in_outer()), "inner outer main .");
  EXPECT_EQ(names_at(code_.inner + kEpilogue + kStep, code_.inner + FakeCode::kReturn), "inner outer main .");
}

TEST_F(Aarch64SearchTest, EachStepOfAnEpilogueHasTheSameStack) {
  const Address epilogue = code_.inner + kEpilogue;
  thread_.enter_compiled(call_in_outer());
  EXPECT_EQ(names_at(epilogue, code_.inner + FakeCode::kReturn), "inner outer main .");
  EXPECT_EQ(names_at(epilogue + kStep, call_in_outer()), "inner outer main .");
  pop(FakeCode::kFrameWords);
  for (Address index = 2; index < 5; ++index)
    EXPECT_EQ(names_at(epilogue + index * kStep, call_in_outer()), "inner outer main .") << index;
}

TEST_F(Aarch64SearchTest, TheEndOfAnEarlierCallInLrAddsNoFrame) {
  thread_.enter_compiled(call_in_outer());
  thread_.fp = 42;
  const Address after_call = code_.inner + FakeCode::kReturn;
  EXPECT_EQ(names_at(after_call, after_call), "inlined inner outer main .");
  write(after_call, {kPushRecord, kNop, kPopRecord});
  EXPECT_EQ(names_at(after_call, after_call), "inlined inner outer main .");
  thread_.enter_native(after_call);
  EXPECT_EQ(names_at(after_call + kStep, after_call), "inlined inner outer main .");
}

TEST_F(Aarch64SearchTest, ABodyMayHavePushedTwoWordsForALeafCall) {
  thread_.enter_compiled(call_in_outer());
  thread_.grow(2);
  const Address after_call = code_.inner + FakeCode::kLeafReturn;
  EXPECT_EQ(names_at(after_call, after_call), "inlined inner outer main .");
}

TEST_F(Aarch64SearchTest, AStubOrLeafWithNoFrameReturnsToLr) {
  EXPECT_EQ(names_at(code_.stub, call_in_outer()), "outer main .");
  thread_.push(leaf_call_in_outer());
  thread_.grow(7);
  EXPECT_EQ(names_at(FakeCode::kLibrary, leaf_call_in_outer()), "inlined outer main .");
}

// `inner` has returned, and its record still lies in what is now the room of a C function.
TEST_F(Aarch64SearchTest, ACallersFrameIsFoundAboveThatOfCAndPastAStaleRecord) {
  enter_c_function(leaf_call_in_outer(), {call_in_outer(), thread_.fp, 0, 0});
  EXPECT_EQ(names_at(FakeCode::kLibrary, leaf_call_in_outer()), "inlined outer main .");
  enter_c_function(FakeCode::kLibrary);
  EXPECT_EQ(names_at(FakeCode::kLibrary, FakeCode::kLibrary), "inlined outer main .");
}

TEST_F(Aarch64SearchTest, RecordsLeadThroughAStubOfUnknownSize) {
  thread_.enter_native(leaf_call_in_outer());
  thread_.grow(4);
  enter_c_function(code_.stub + kStep);
  EXPECT_EQ(names_at(FakeCode::kLibrary, FakeCode::kLibrary), "inlined outer main .");
}

TEST_F(Aarch64SearchTest, ReturnAddressesMayBeSigned) {
  EXPECT_EQ(names_at(code_.inner + 3 * kStep, call_in_outer() | kSignature), "inner outer main .");
  thread_.enter_compiled(call_in_outer() | kSignature);
  enter_c_function((code_.inner + FakeCode::kLeafReturn) | kSignature);
  EXPECT_EQ(names_at(FakeCode::kLibrary, FakeCode::kLibrary), "inlined inner outer main .");
}

TEST_F(Aarch64SearchTest, TheInterpreterSkipsNoCompiledCallerAsItBuildsAndRemovesItsFrame) {
  const Address unextended = thread_.sp();
  thread_.grow(4);
  EXPECT_EQ(names_at(code_.method_entry, call_in_outer(), unextended), "outer main .");
  write(code_.interpreter + kStep, {kX20ToSp, kRet});
  EXPECT_EQ(names_at(code_.interpreter + kStep, call_in_outer()), "outer main .");
  pop(4);
  thread_.enter_interpreted(call_in_outer(), "interpreted");
  EXPECT_EQ(names_at(code_.method_entry, call_in_outer()), "interpreted outer main .");
  EXPECT_EQ(names_at(code_.interpreter + 3 * kStep, call_in_outer()), "interpreted outer main .");
}

TEST_F(Aarch64SearchTest, AStackFullOfReturnAddressesCostsFewReads) {
  thread_.stack.clear();
  while (thread_.stack.size() < SampleRing::kLargestRecord - 16) thread_.push(call_in_outer());
  EXPECT_EQ(names_at(FakeCode::kLibrary, leaf_call_in_outer()), "?");
  EXPECT_LT(code_.image.reads, 3000);
}

TEST_F(Aarch64SearchTest, ADamagedSampleGivesAWholeStackOrNone) {
  thread_.enter_compiled(call_in_outer());
  enter_c_function(code_.inner + FakeCode::kLeafReturn);
  std::mt19937_64 random(1);
  const auto any_word = [&] {
    const std::array<Address, 3> words{random(), code_.stub + random() % 2048,
                                       thread_.sp() + random() % 32 * 8};
    return words.at(random() % words.size());
  };
  int rooted = 0;
  for (int round = 0; round < 200; ++round) {
    std::string stack = thread_.stack;
    const Address word = any_word();
    std::memcpy(&stack.at(random() % (stack.size() / 8) * 8), &word, sizeof word);
    const UnwoundSample unwound = code_.unwind({.fp = any_word(),
                                                .sp = thread_.sp(),
                                                .pc = any_word(),
                                                .x19 = any_word(),
                                                .lr = any_word(),
                                                .stack = stack},
                                               FakeThread::kBase);
    const bool is_rooted = unwound.end == UnwoundSample::End::kRoot;
    EXPECT_TRUE(is_rooted || unwound.stack.empty()) << round;
    rooted += is_rooted ? 1 : 0;
  }
  EXPECT_GT(rooted, 20);
}

}  // namespace
}  // namespace jvmpulse::hotspot::aarch64
