#include "sources/hotspot/arch/aarch64_code.h"

#include <algorithm>
#include <array>

#include "sources/hotspot/memory/memory_reader.h"

namespace jvmpulse::hotspot::aarch64 {
namespace {

// The encodings are those of the Arm Architecture Reference Manual, chapter C4.
struct Encoding {
  bool matches(Instruction instruction) const { return (instruction & mask) == bits; }

  Instruction mask;
  Instruction bits;
};

constexpr Encoding kJump{0xfc00'0000, 0x1400'0000};            // b
constexpr Encoding kCall{0xfc00'0000, 0x9400'0000};            // bl
constexpr Encoding kJumpToRegister{0xffff'fc1f, 0xd61f'0000};  // br
constexpr Encoding kCallOfRegister{0xffff'fc1f, 0xd63f'0000};  // blr
constexpr Encoding kReturn{0xffff'f3c0, 0xd65f'03c0};          // ret, retaa, retab
constexpr Encoding kAddToSp{0xbf80'03ff, 0x9100'03ff};         // add or sub sp, sp, #n
constexpr Encoding kPairAtSp{0xfe00'03e0, 0xa800'03e0};        // stp or ldp of two x registers
constexpr Encoding kRecordAtSp{0xfe00'7fff, 0xa800'7bfd};      // the same of fp and lr
constexpr Encoding kPushOfPair{0xffff'83e0, 0xa9bf'03e0};      // stp xa, xb, [sp, #-16]!
constexpr auto kOtherWritesToSp = std::to_array<Encoding>({
    {0xbf80'001f, 0x9100'001f},  // mov sp, xn
    {0xbfe0'001f, 0x8b20'001f},  // add or sub sp, xn, xm
    {0xff80'001f, 0x9200'001f},  // and sp, xn, #mask
    {0x3a80'03e0, 0x2880'03e0},  // a push or pop of any other pair,
    {0x3b20'07e0, 0x3800'07e0},  // of one register,
    {0xbe80'03e0, 0x0c80'03e0},  // or of vectors
});

constexpr std::int64_t kRecordSize = 16;

bool has_bit(Instruction instruction, unsigned bit) { return (instruction >> bit & 1U) != 0; }

std::int64_t signed_field(Instruction instruction, unsigned lowest, unsigned width) {
  return static_cast<std::int32_t>(instruction << (32 - lowest - width)) >> (32 - width);
}

std::int64_t pair_offset(Instruction pair) { return signed_field(pair, 15, 7) * 8; }
bool loads_pair(Instruction pair) { return has_bit(pair, 22); }
bool moves_base(Instruction pair) { return has_bit(pair, 23); }
bool adds_offset_first(Instruction pair) { return has_bit(pair, 24); }

// Empty if that depends on a register.
std::optional<std::int64_t> change_of_sp(Instruction instruction) {
  if (kAddToSp.matches(instruction)) {
    const std::int64_t size = std::int64_t{instruction >> 10U & 0xfffU}
                              << (has_bit(instruction, 22) ? 12 : 0);
    return has_bit(instruction, 30) ? -size : size;
  }
  if (kPairAtSp.matches(instruction)) return moves_base(instruction) ? pair_offset(instruction) : 0;
  const auto matches = [&](const Encoding& encoding) { return encoding.matches(instruction); };
  if (std::ranges::any_of(kOtherWritesToSp, matches)) return std::nullopt;
  return 0;
}

}  // namespace

std::optional<RecordUse> next_record_use(std::string_view code, AtJump at_jump) {
  std::int64_t sp = 0;
  bool knows_sp = true;
  const auto use = [&](RecordUse::Kind kind, std::int64_t end) {
    return knows_sp ? RecordUse{kind, end} : RecordUse{kind, std::nullopt};
  };
  for (; code.size() >= sizeof(Instruction); code.remove_prefix(sizeof(Instruction))) {
    const auto next = value_at<Instruction>(code, 0);
    if (kRecordAtSp.matches(next)) {
      return use(loads_pair(next) ? RecordUse::Kind::kRestores : RecordUse::Kind::kSaves,
                 sp + (adds_offset_first(next) ? pair_offset(next) : 0) + kRecordSize);
    }
    if (kReturn.matches(next)) return use(RecordUse::Kind::kReturns, sp);
    const bool jumps = kJump.matches(next) || kJumpToRegister.matches(next);
    if (is_call(next) || (jumps && at_jump == AtJump::kStop)) break;
    const auto change = change_of_sp(next);
    knows_sp = knows_sp && change.has_value();
    sp += change.value_or(0);
  }
  return std::nullopt;
}

bool ends_with_pushed_pair(std::string_view code) {
  for (; code.size() >= sizeof(Instruction); code.remove_suffix(sizeof(Instruction))) {
    const auto last = value_at<Instruction>(code, code.size() - sizeof(Instruction));
    if (change_of_sp(last) != 0) return kPushOfPair.matches(last);
  }
  return false;
}

bool is_call(Instruction instruction) {
  return kCall.matches(instruction) || kCallOfRegister.matches(instruction);
}

std::optional<std::int64_t> call_distance(Instruction instruction) {
  if (!kCall.matches(instruction)) return std::nullopt;
  return signed_field(instruction, 0, 26) * std::int64_t{sizeof(Instruction)};
}

}  // namespace jvmpulse::hotspot::aarch64
