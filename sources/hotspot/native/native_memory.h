#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace jvmpulse {

enum class ResidentPart : std::uint8_t {
  kHeap,
  kCode,
  kMetaspace,
  kStacks,
  kFiles,
  kDirectBuffers,
  kMallocUsed,
  kMallocFree,
  kOther,
};
inline constexpr std::size_t kResidentPartCount = static_cast<std::size_t>(ResidentPart::kOther) + 1;

// The value of the `part` label.
constexpr std::string_view name_of(ResidentPart part) {
  constexpr std::array<std::string_view, kResidentPartCount> kNames{
      "heap",           "code",        "metaspace",   "stacks", "files",
      "direct_buffers", "malloc_used", "malloc_free", "other"};
  return kNames.at(static_cast<std::size_t>(part));
}

// A JVM's resident memory, in bytes.
struct NativeMemory {
  std::chrono::nanoseconds at{};  // monotonic
  // They add up to the resident size. One that cannot be told apart is empty, and counts under kOther.
  std::array<std::optional<double>, kResidentPartCount> parts;
};

}  // namespace jvmpulse
