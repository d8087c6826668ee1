#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/result.h"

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

inline constexpr auto kResidentParts = [] {
  std::array<ResidentPart, kResidentPartCount> parts{};
  for (std::size_t index = 0; index < parts.size(); ++index) parts[index] = static_cast<ResidentPart>(index);
  return parts;
}();

// The value of the `part` label.
constexpr std::string_view name_of(ResidentPart part) {
  constexpr std::array<std::string_view, kResidentPartCount> kNames{
      "heap",           "code",        "metaspace",   "stacks", "files",
      "direct_buffers", "malloc_used", "malloc_free", "other"};
  return kNames.at(static_cast<std::size_t>(part));
}

// For a table's row.
constexpr std::string_view title_of(ResidentPart part) {
  constexpr std::array<std::string_view, kResidentPartCount> kTitles{
      "Java heap",      "compiled code",         "metaspace",
      "thread stacks",  "libraries and files",   "direct buffers",
      "malloc, in use", "malloc, free but held", "other"};
  return kTitles.at(static_cast<std::size_t>(part));
}

// What glibc's mallinfo2() would say inside the JVM. Pages that are not resident count here.
struct MallocTotals {
  double used = 0;    // in arenas: `uordblks`
  double free = 0;    // in arenas: `fordblks`
  double mapped = 0;  // in chunks with mappings of their own: `hblkhd`
};

// A JVM's resident memory, in bytes.
struct NativeMemory {
  std::optional<double>& operator[](ResidentPart part) { return parts.at(static_cast<std::size_t>(part)); }
  std::optional<double> operator[](ResidentPart part) const {
    return parts.at(static_cast<std::size_t>(part));
  }
  double resident() const {
    double sum = 0;
    for (const std::optional<double>& part : parts) sum += part.value_or(0);
    return sum;
  }

  std::chrono::nanoseconds at{};    // monotonic
  std::chrono::nanoseconds cost{};  // the CPU time that it took
  // They add up to the resident size. One that cannot be told apart is empty, and counts under another.
  std::array<std::optional<double>, kResidentPartCount> parts;
  std::array<Problem, kResidentPartCount> why_absent;  // for those that are empty
  Result<MallocTotals> malloc;
  double swapped = 0;  // in no part
  // The anonymous memory outside the heap, in swap or not. The heap's own growth never shows in it.
  double outside_heap = 0;
  double heap_coverage = 1;    // the share of the heap's pages that were looked at
  double malloc_coverage = 1;  // the same for malloc's free chunks
};

}  // namespace jvmpulse
