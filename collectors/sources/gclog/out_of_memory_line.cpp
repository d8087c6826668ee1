#include "collectors/sources/gclog/out_of_memory_line.h"

#include <array>
#include <utility>

namespace jvmpulse {
namespace {

constexpr auto kOutOfMemoryMessages = std::to_array<std::pair<std::string_view, OutOfMemoryKind>>({
    {"Java heap space", OutOfMemoryKind::kHeap},
    {"GC overhead limit", OutOfMemoryKind::kGcOverhead},
    {"Metaspace", OutOfMemoryKind::kMetaspace},
    {"Compressed class space", OutOfMemoryKind::kMetaspace},
    {"Direct buffer memory", OutOfMemoryKind::kDirectMemory},
    {"Cannot reserve ", OutOfMemoryKind::kDirectMemory},
    {"unable to create ", OutOfMemoryKind::kThreads},
    {"Failed to create a thread", OutOfMemoryKind::kThreads},
});

}  // namespace

std::optional<OutOfMemoryKind> read_out_of_memory_error(std::string_view line) {
  constexpr std::string_view kPackage = "java.lang.";
  constexpr std::string_view kClass = "OutOfMemoryError";
  const std::size_t at = line.find(kClass);
  if (at == std::string_view::npos || !line.substr(0, at).ends_with(kPackage)) return std::nullopt;
  const std::string_view rest = line.substr(at + kClass.size());
  // The heap was too full even to print the error.
  if (rest.starts_with(" thrown from the UncaughtExceptionHandler")) return OutOfMemoryKind::kHeap;
  if (!rest.starts_with(": ")) return std::nullopt;
  for (const auto& [message, kind] : kOutOfMemoryMessages) {
    if (rest.substr(2).starts_with(message)) return kind;
  }
  return OutOfMemoryKind::kOther;
}

}  // namespace jvmpulse
