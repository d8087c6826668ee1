#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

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
  double used = 0;          // in arenas: `uordblks`
  double free = 0;          // in arenas: `fordblks`
  double mapped = 0;        // in chunks with mappings of their own: `hblkhd`
  bool is_sampled = false;  // there were too many free chunks to visit each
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
  double huge_pages = 0;        // from hugetlbfs, which the resident size leaves out
  bool is_heap_shared = false;  // as ZGC's, which is no part of the anonymous memory
  // Where ZGC maps its heap several times: what the heap takes at most. The resident size counts each
  // mapping.
  std::optional<double> heap_mapped_once;
  double coverage = 1;  // the share of the pages outside the heap that were looked at
};

struct PartChange {
  ResidentPart part{};
  double bytes = 0;
};

// Largest growth first. It leaves out a part that either reading lacks, and one that holds such a part's
// bytes in only one of them.
std::vector<PartChange> changes_between(const NativeMemory& earlier, const NativeMemory& later);

}  // namespace jvmpulse
