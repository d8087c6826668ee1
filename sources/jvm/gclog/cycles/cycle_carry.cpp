#include "sources/jvm/gclog/cycles/cycle_carry.h"

#include <algorithm>
#include <utility>

#include "sources/jvm/gclog/g1/g1_record.h"
#include "sources/jvm/gclog/known_words.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

// A row of ZGC's heap table has a column for each stage; the last that is filled is the cycle's total.
std::optional<std::int64_t> last_column(LogCursor row) {
  std::optional<std::int64_t> last;
  for (row.skip_spaces(); !row.rest().empty(); row = row.after(" ")) {
    if (const auto size = row.bytes()) last = size;
  }
  return last;
}

}  // namespace

GcKind CycleCarry::read(std::string_view message) {
  LogCursor line(message);
  if (line.skip("Concurrent cleanup")) {
    const auto change = line.find_heap_change();
    if (!change) return GcKind::kUnknown;
    heap_ = change;
    includes_old_ = !line.skip(" (Young)");
    shenandoah_ = true;
    return GcKind::kShenandoah;
  }
  if (line.skip("Reclaimed:")) {
    add_logged(reclaimed_, last_column(line));
    return GcKind::kUnknown;
  }
  const bool minor = line.skip("Minor Collection ");
  if (!minor && !line.skip("Major Collection ") && !line.skip("Garbage Collection ")) return GcKind::kUnknown;
  const auto cause = line.parenthesized();
  if (!cause) return GcKind::kUnknown;
  if (line.rest().empty()) cause_ = known_cause(*cause);
  if (const auto change = line.skip_spaces().heap_change()) end_zgc_cycle(*change, !minor);
  return GcKind::kZgc;
}

// The application allocates throughout a cycle, so the heap's growth between cycles is only part of it.
void CycleCarry::end_zgc_cycle(const HeapChange& change, bool includes_old) {
  if (reclaimed_ && last_used_) {
    add_logged(allocated_, std::max<std::int64_t>(0, *reclaimed_ + change.after - *last_used_));
  }
  reclaimed_.reset();
  last_used_ = change.after;
  if (heap_ && includes_old_ && !includes_old) return;
  heap_ = change;
  includes_old_ = includes_old;
}

void CycleCarry::hand_to(GcPause& pause) {
  if (pause.kind == PauseKind::kInitialMark) pause.cause = std::exchange(cause_, {});
  const auto heap = std::exchange(heap_, std::nullopt);
  if (!heap || pause.heap) return;
  pause.heap = heap;
  pause.allocated_bytes = std::exchange(allocated_, std::nullopt);
  // Shenandoah cleans up twice a cycle; only the last one has freed what it evacuated. A cycle with nothing
  // to evacuate cleans up once, and may end in "Pause Final Roots".
  const bool follows_last_cleanup = pause.kind == PauseKind::kInitialMark || pause.kind == PauseKind::kOther;
  pause.heap_includes_old = includes_old_ && (!shenandoah_ || follows_last_cleanup);
}

}  // namespace jvmpulse
