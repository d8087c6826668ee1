#include "sources/jvm/gclog/event_lines.h"

#include <array>
#include <utility>

#include "sources/jvm/gclog/lines/log_cursor.h"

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

namespace {

std::optional<GcStall> read_pacing(LogCursor row) {
  const auto waited = row.milliseconds();
  if (!waited || !row.skip(" of ")) return std::nullopt;
  const auto period = row.skip_spaces().milliseconds();
  if (!period || !row.skip(" ms (") || waited == Seconds{}) return std::nullopt;
  const std::string_view thread = row.after("%):").rest();
  if (thread.starts_with("<total>") || thread.starts_with("<average ")) return std::nullopt;
  return GcStall{.kind = StallKind::kPacing, .duration = *waited, .period = period};
}

}  // namespace

std::optional<GcStall> read_stall(std::string_view message) {
  LogCursor line(message);
  if (line.skip_spaces().at_digit()) return read_pacing(line);
  const bool allocates = line.skip("Allocation Stall (");
  if (!allocates && !line.skip("Relocation Stall (")) return std::nullopt;
  const auto duration = line.closing_duration();
  if (!duration) return std::nullopt;
  return GcStall{.kind = allocates ? StallKind::kAllocation : StallKind::kRelocation, .duration = *duration};
}

}  // namespace jvmpulse
