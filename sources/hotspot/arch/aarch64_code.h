#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

// What aarch64's instructions do to a frame. A call leaves its return address in lr. A function that needs a
// frame saves fp and lr side by side, as its record, and loads both again before it returns.
namespace jvmpulse::hotspot::aarch64 {

using Instruction = std::uint32_t;

// The next thing that a function does with its record.
struct RecordUse {
  enum class Kind {
    kSaves,     // so fp and lr are still the caller's
    kRestores,  // so they are in the record
    kReturns,   // so they are the caller's again
  };

  bool operator==(const RecordUse&) const = default;

  Kind kind = Kind::kSaves;
  // In bytes from the present sp: where the record ends, or where sp is on return. Empty if sp is computed on
  // the way.
  std::optional<std::int64_t> end;
};

enum class AtJump { kStop, kGoOn };

// Follows `code` past conditional branches, since the frame is the same whichever way they go. Empty if it
// comes to a call first, or to its end.
std::optional<RecordUse> next_record_use(std::string_view code, AtJump at_jump = AtJump::kStop);
// Whether the last instruction of `code` that moves sp pushes two registers.
bool ends_with_pushed_pair(std::string_view code);

bool is_call(Instruction instruction);
// Of a direct call: how far away it leads, in bytes.
std::optional<std::int64_t> call_distance(Instruction instruction);

}  // namespace jvmpulse::hotspot::aarch64
