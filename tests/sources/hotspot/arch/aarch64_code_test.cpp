#include "sources/hotspot/arch/aarch64_code.h"

#include <gtest/gtest.h>

#include "sources/hotspot/arch/cpu.h"
#include "tests/sources/hotspot/arch/aarch64_instructions.h"

namespace jvmpulse::hotspot::aarch64 {
namespace {

using Use = RecordUse::Kind;

TEST(Aarch64Code, FollowsSpToTheNextUseOfTheRecord) {
  EXPECT_EQ(next_record_use(assemble({kBelowSpToX9, kTouchX9, kGrow32, kSaveRecord})),
            (RecordUse{Use::kSaves, 0}));
  EXPECT_EQ(next_record_use(assemble({kSaveRecord})), (RecordUse{Use::kSaves, 32}));
  EXPECT_EQ(next_record_use(assemble({kPushRecord})), (RecordUse{Use::kSaves, 0}));
  EXPECT_EQ(next_record_use(assemble({kShrink16, kPopRecord})), (RecordUse{Use::kRestores, 32}));
  EXPECT_EQ(next_record_use(assemble({kShrink32, kCompareSp, kSkipIfHigher, kRet})),
            (RecordUse{Use::kReturns, 32}));
  // sub sp, sp, #4096; retaa
  EXPECT_EQ(next_record_use(assemble({0xd14007ff, kPushX9, 0xd65f0bff})), (RecordUse{Use::kReturns, -4112}));
}

TEST(Aarch64Code, KnowsWhenItHasLostTrackOfSp) {
  // add sp, sp, x8; then pushes of x0, of d0 and d1, and of v0
  for (const Instruction write : {kFpToSp, kX20ToSp, 0x8b2863ffU, 0xf81f0fe0U, 0x6dbf07e0U, 0x4c9f7fe0U})
    EXPECT_EQ(next_record_use(assemble({write, kRet})), (RecordUse{Use::kReturns, std::nullopt})) << write;
  // stp d0, d1, [sp, #16]; str x0, [sp, #8]; cmp x0, #1
  for (const Instruction other : {kSpToFp, 0x6d0107e0U, 0xf90007e0U, 0xf100041fU})
    EXPECT_EQ(next_record_use(assemble({other, kRet})), (RecordUse{Use::kReturns, 0})) << other;
}

TEST(Aarch64Code, StopsAtACallOrAJump) {
  EXPECT_FALSE(next_record_use(assemble({kCallX8, kRet}), AtJump::kGoOn));
  EXPECT_FALSE(next_record_use(assemble({kSkip, kRet})));
  EXPECT_TRUE(next_record_use(assemble({kSkip, kRet}), AtJump::kGoOn));
  EXPECT_FALSE(next_record_use(assemble({kNop, kRet}).substr(0, 7)));
}

TEST(Aarch64Code, FindsAPushThatNothingHasUndone) {
  EXPECT_TRUE(ends_with_pushed_pair(assemble({kGrow32, kPushRecord, kSpToFp})));
  EXPECT_FALSE(ends_with_pushed_pair(assemble({kPushX9, kCallX8, kShrink16})));
  EXPECT_FALSE(ends_with_pushed_pair(assemble({kSaveRecord})));
}

TEST(Aarch64Code, ADirectCallMayLeadBackwards) {
  EXPECT_EQ(call_distance(0x97fffffe), -8);
  EXPECT_FALSE(call_distance(kSkip));
  EXPECT_FALSE(call_distance(kCallX8));
}

TEST(Aarch64Code, ASignatureIsClearedWhateverTheWidthOfAddresses) {
  for (const unsigned width : {39U, 42U, 47U, 48U}) {
    const Address code = (Address{1} << width) - 0x1234'5678;
    EXPECT_EQ((code | ~Address{0} << width) & aarch64_cpu(code).address_mask, code) << width;
  }
}

}  // namespace
}  // namespace jvmpulse::hotspot::aarch64
