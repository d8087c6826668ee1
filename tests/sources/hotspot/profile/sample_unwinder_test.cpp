#include "sources/hotspot/profile/sample_unwinder.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <utility>

#include "tests/sources/hotspot/profile/damaged_sample.h"

namespace jvmpulse::hotspot {
namespace {

// main, which is interpreted, has called the compiled method `outer`.
class SampleUnwinderTest : public testing::Test {
 protected:
  using End = UnwoundSample::End;

  SampleUnwinderTest() { thread_.enter_compiled(code_.interpreter); }

  std::string names_at(Address pc) const { return names_in(thread_.at(pc)); }
  std::string names_in(const ThreadSample& sample) const { return code_.names_in(sample, FakeThread::kBase); }
  Address call_in_outer() const { return code_.outer + FakeCode::kReturn; }
  Address leaf_call_in_outer() const { return code_.outer + FakeCode::kLeafReturn; }

  FakeCode code_;
  FakeThread thread_{code_};
};

TEST_F(SampleUnwinderTest, EachStepOfAPrologueHasTheSameStack) {
  thread_.push(call_in_outer());
  EXPECT_EQ(names_at(code_.inner), "inner outer main .");
  thread_.push(thread_.fp);
  EXPECT_EQ(names_at(code_.inner + FakeCode::kAfterPush), "inner outer main .");
  thread_.grow(FakeCode::kFrameWords - 2);
  EXPECT_EQ(names_at(code_.inner + FakeCode::kPrologue), "inner outer main .");
}

TEST_F(SampleUnwinderTest, AnEpilogueRestoresTheCallersFramePointer) {
  FakeThread thread(code_);
  thread.push(code_.interpreter);
  thread.push(std::exchange(thread.fp, 42));
  EXPECT_EQ(names_in(thread.at(code_.inner + FakeCode::kPop)), "inner main .");
}

TEST_F(SampleUnwinderTest, AWholeFrameHasTheScopesBeyondItsPcWhateverItHasPushed) {
  thread_.enter_compiled(call_in_outer());
  thread_.fp = 42;
  EXPECT_EQ(names_at(code_.inner + FakeCode::kBody), "inner outer main .");
  for (int pushed = 0; pushed <= 2; ++pushed) {
    EXPECT_EQ(names_at(code_.inner + FakeCode::kLeafReturn), "inlined inner outer main .") << pushed;
    thread_.push(7);
  }
}

TEST_F(SampleUnwinderTest, TheInterpreterHasItsFrameAtFp) {
  thread_.enter_interpreted(call_in_outer(), "interpreted");
  EXPECT_EQ(names_at(code_.interpreter), "interpreted outer main .");
}

TEST_F(SampleUnwinderTest, WhileItBuildsAFrameTheOldFpSkipsNoCompiledCaller) {
  const Address unextended = thread_.sp();
  thread_.grow(2);
  thread_.push(call_in_outer());
  ThreadSample sample = thread_.at(code_.method_entry);
  sample.r13 = unextended;
  EXPECT_EQ(names_in(sample), "outer main .");
}

TEST_F(SampleUnwinderTest, ALeafCallNeedsNoPcDesc) {
  thread_.push(leaf_call_in_outer());
  EXPECT_EQ(names_at(code_.stub), "inlined outer main .");
}

TEST_F(SampleUnwinderTest, ALeafWithNoFramePointerDoesNotFollowTheInterpretersOne) {
  thread_.push(leaf_call_in_outer());
  thread_.grow(3);
  EXPECT_EQ(names_at(FakeCode::kLibrary), "inlined outer main .");
}

// `inner` has returned, and its frame still lies in what is now a native frame's room.
TEST_F(SampleUnwinderTest, FramePointersLeadPastStaleFramesEvenIfALibraryHasSavedThem) {
  thread_.enter_native(leaf_call_in_outer());
  thread_.grow(2);
  thread_.enter_compiled(code_.interpreter);
  thread_.push(code_.inner + FakeCode::kLeafReturn);
  thread_.enter_native(FakeCode::kLibrary);
  EXPECT_EQ(names_at(FakeCode::kLibrary), "inlined outer main .");
  thread_.push(FakeCode::kLibrary);
  thread_.push(std::exchange(thread_.fp, 42));
  thread_.grow(3);
  EXPECT_EQ(names_at(FakeCode::kLibrary), "inlined outer main .");
}

TEST_F(SampleUnwinderTest, ALibraryNeverReturnsToTheCallOfACompiledMethod) {
  thread_.push(leaf_call_in_outer());
  thread_.push(thread_.fp);
  thread_.grow(2);
  thread_.push(call_in_outer());
  thread_.fp = 42;
  EXPECT_EQ(names_at(FakeCode::kLibrary), "inlined outer main .");
}

TEST_F(SampleUnwinderTest, ACopyThatEndsEarlyKeepsItsFramesOnlyIfTheyAreMany) {
  for (int depth = 0; depth < 20; ++depth) thread_.enter_compiled(call_in_outer());
  ThreadSample sample = thread_.at(code_.inner + FakeCode::kBody);
  sample.stack = sample.stack.substr(0, 10 * sizeof(Address) * FakeCode::kFrameWords);
  EXPECT_EQ(names_in(sample), "inner outer outer outer outer outer outer outer outer outer outer ...");
  sample.stack = sample.stack.substr(0, 3 * sizeof(Address) * FakeCode::kFrameWords);
  EXPECT_EQ(names_in(sample), "?");
}

TEST_F(SampleUnwinderTest, AStackWhoseRootIsBrokenGivesNoFrames) {
  const std::string_view root(reinterpret_cast<const char*>(&code_.call_stub), sizeof code_.call_stub);
  thread_.stack.at(thread_.stack.find(root)) ^= 1;
  EXPECT_EQ(names_at(code_.outer + FakeCode::kBody), "?");
}

TEST_F(SampleUnwinderTest, AThreadThatNeverEnteredJavaIsNoFailure) {
  thread_.stack.assign(256, '\0');
  EXPECT_EQ(code_.unwind(thread_.at(FakeCode::kLibrary), FakeThread::kBase).end, End::kNoJavaFrames);
}

TEST_F(SampleUnwinderTest, AStackFullOfReturnAddressesCostsFewReads) {
  thread_.stack.clear();
  while (thread_.stack.size() < SampleRing::kLargestRecord - 8) thread_.push(code_.stub + 8);
  EXPECT_EQ(names_at(FakeCode::kLibrary), "?");
  EXPECT_LT(code_.image.reads, 3000);
}

TEST(DamagedSample, NeverThrowsAndOftenStillUnwinds) {
  EXPECT_EQ(unwind_damaged_sample("").stack.size(), 5);
  std::mt19937 random(1);
  int rooted = 0;
  for (int round = 0; round < 200; ++round) {
    std::string script(8 * (1 + random() % 6), '\0');
    std::ranges::generate(script, [&] { return static_cast<char>(random()); });
    rooted += unwind_damaged_sample(script).end == UnwoundSample::End::kRoot ? 1 : 0;
  }
  EXPECT_GT(rooted, 20);
  EXPECT_LT(rooted, 200);
}

}  // namespace
}  // namespace jvmpulse::hotspot
