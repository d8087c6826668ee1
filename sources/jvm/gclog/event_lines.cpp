#include "sources/jvm/gclog/event_lines.h"

#include <array>
#include <utility>

#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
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
