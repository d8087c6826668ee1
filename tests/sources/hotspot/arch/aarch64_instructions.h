#pragma once

#include <string>
#include <vector>

#include "sources/hotspot/arch/aarch64_code.h"

// As an assembler encodes them.
namespace jvmpulse::hotspot::aarch64 {

inline constexpr Instruction kNop = 0xd503201f;
inline constexpr Instruction kBelowSpToX9 = 0xd14053e9;   // sub x9, sp, #20, lsl #12
inline constexpr Instruction kTouchX9 = 0xf900013f;       // str xzr, [x9]
inline constexpr Instruction kGrow16 = 0xd10043ff;        // sub sp, sp, #16
inline constexpr Instruction kGrow32 = 0xd10083ff;        // sub sp, sp, #32
inline constexpr Instruction kShrink16 = 0x910043ff;      // add sp, sp, #16
inline constexpr Instruction kShrink32 = 0x910083ff;      // add sp, sp, #32
inline constexpr Instruction kSaveRecord = 0xa9017bfd;    // stp x29, x30, [sp, #16]
inline constexpr Instruction kLoadRecord = 0xa9417bfd;    // ldp x29, x30, [sp, #16]
inline constexpr Instruction kPushRecord = 0xa9bf7bfd;    // stp x29, x30, [sp, #-16]!
inline constexpr Instruction kPopRecord = 0xa8c17bfd;     // ldp x29, x30, [sp], #16
inline constexpr Instruction kPushX9 = 0xa9bf27ff;        // stp xzr, x9, [sp, #-16]!
inline constexpr Instruction kSpToFp = 0x910003fd;        // mov x29, sp
inline constexpr Instruction kFpToSp = 0x910003bf;        // mov sp, x29
inline constexpr Instruction kX20ToSp = 0x927cee9f;       // and sp, x20, #-16
inline constexpr Instruction kCompareSp = 0xeb2863ff;     // cmp sp, x8
inline constexpr Instruction kSkipIfHigher = 0x54000088;  // b.hi +16
inline constexpr Instruction kSkip = 0x14000010;          // b +64
inline constexpr Instruction kCallX8 = 0xd63f0100;        // blr x8
inline constexpr Instruction kRet = 0xd65f03c0;

inline std::string assemble(const std::vector<Instruction>& code) {
  return {reinterpret_cast<const char*>(code.data()), code.size() * sizeof(Instruction)};
}

}  // namespace jvmpulse::hotspot::aarch64
