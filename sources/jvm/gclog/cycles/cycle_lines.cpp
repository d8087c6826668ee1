#include "sources/jvm/gclog/cycles/cycle_lines.h"

#include <array>
#include <string>
#include <utility>

#include "base/text.h"
#include "sources/jvm/gclog/known_words.h"

namespace jvmpulse {
namespace {

// Shenandoah explains its triggers in sentences. They get the names that ZGC has for the same reasons.
constexpr auto kShenandoahTriggers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Learning ", "Warmup"},
    {"Average GC time ", "Allocation Rate"},
    {"Free (", "High Usage"},
    {"Time since last GC ", "Timer"},
    {"Handle Allocation Failure", "Allocation Failure"},
});

std::string_view cause_of_trigger(std::string_view reason) {
  for (const auto& [words, cause] : kShenandoahTriggers) {
    if (reason.starts_with(words)) return cause;
  }
  return known_cause(LogCursor(reason).after("request").parenthesized().value_or(reason));
}

void add_cycle(GcCycle cycle, GcLogBatch& out) {
  out.cycles.emplace_back(std::move(cycle)).run = out.info.run;
}

}  // namespace

bool CycleLines::is_about_cycle(std::string_view message) {
  LogCursor line(message);
  return line.skip("Concurrent ") || line.skip("Minor Collection ") || line.skip("Major Collection ") ||
         line.skip("Garbage Collection ") || line.skip("CMS-concurrent-") || line.skip("GC concurrent-");
}

void CycleLines::read(std::string_view message, const LogStamp& stamp, GcLogBatch& out) {
  LogCursor line(message);
  if (line.skip("Concurrent ")) return read_concurrent(line, stamp, out);
  if (line.skip("Minor Collection ")) return read_zgc(line, true, stamp, out);
  if (line.skip("Major Collection ") || line.skip("Garbage Collection "))
    return read_zgc(line, false, stamp, out);
  if (!open_ || message.ends_with("-start") || contains(message, "string-deduplication")) return;
  // JDK 8: `CMS-concurrent-mark: CPU/WALL secs` and `GC concurrent-mark-end, WALL secs`.
  open_->add_phase(stamp, line.after(message.starts_with("CMS") ? "/" : ",").seconds().value_or(Seconds{}));
  if (line.skip("CMS-concurrent-reset:") || line.skip("GC concurrent-mark-abort")) end(out);
}

// With one generation the end line has no duration, and plain -Xlog:gc has no start line.
void CycleLines::read_zgc(LogCursor line, bool is_minor, const LogStamp& stamp, GcLogBatch& out) {
  const auto cause = line.parenthesized();
  if (!cause) return;
  const auto start = std::exchange(zgc_start_, line.rest().empty() ? std::optional(stamp) : std::nullopt);
  GcCycle cycle{.cause = std::string(known_cause(*cause)), .heap_includes_old = !is_minor};
  cycle.heap = line.skip_spaces().heap_change();
  if (!cycle.heap) return;
  cycle.duration = line.skip_spaces().seconds();
  if (!cycle.duration && start) cycle.duration = stamp.since(*start);
  if (cycle.duration < Seconds{}) cycle.duration.reset();
  stamp.mark_end_of(cycle);
  add_cycle(std::move(cycle), out);
}

void CycleLines::read_concurrent(LogCursor line, const LogStamp& stamp, GcLogBatch& out) {
  const auto duration = line.closing_duration();
  if (line.skip("Cycle") || line.skip("Mark Cycle") || line.skip("Undo Cycle")) {
    if (!duration) return;
    GcCycle cycle{.cause = std::string(std::exchange(next_cause_, {})), .duration = duration};
    stamp.mark_end_of(cycle);
    add_cycle(std::move(cycle), out);
  } else if (duration && out.info.collector == GcKind::kCms && open_) {
    open_->add_phase(stamp, *duration);
    if (line.skip("Reset")) end(out);
  } else if (duration && (out.info.collector == GcKind::kShenandoah || !out.info.collector.is_known())) {
    read_shenandoah(line, stamp, out);
  }
}

void CycleLines::read_shenandoah(LogCursor line, const LogStamp& stamp, GcLogBatch& out) {
  const std::string_view phase = line.rest();
  if (line.skip("reset") && !line.skip(" after") && !line.skip(" bitmaps")) begin(out);
  if (!open_ || phase.starts_with("uncommit")) return;
  open_->add_phase(stamp, line.closing_duration().value_or(Seconds{}));
  if (const auto change = line.find_heap_change()) open_->add_heap(*change, !contains(phase, "(Young)"));
  // A cycle with nothing to move ends early, after its only cleanup.
  if ((open_->has_compacted && phase.starts_with("cleanup")) || phase.starts_with("reset bitmaps") ||
      phase.starts_with("Final Roots")) {
    end(out);
  }
}

bool CycleLines::read_trigger(std::string_view message, GcLogBatch& out) {
  LogCursor line(message);
  if (!line.skip("Trigger")) return false;
  line.skip_spaces().parenthesized();
  if (!line.skip(": ")) return false;
  if (out.info.collector == GcKind::kShenandoah) end(out);
  next_cause_ = cause_of_trigger(line.rest());
  return true;
}

void CycleLines::note_pause(const GcPause& pause, bool starts_marking, GcLogBatch& out) {
  const LogStamp stamp = LogStamp::end_of(pause);
  if (starts_marking) {
    next_cause_ = known_cause(pause.cause);
    if (out.info.format != GcLogFormat::kLegacy) return;
    begin(out);
    return open_->add_phase(stamp, Seconds{});
  }
  if (pause.kind == PauseKind::kFull || pause.kind == PauseKind::kDegenerated) return end(out);
  if (pause.kind <= PauseKind::kMixed || out.info.collector == GcKind::kZgc) return;
  if (pause.kind == PauseKind::kInitialMark && (!open_ || open_->has_marked)) begin(out);
  if (!open_) return;
  open_->has_marked = true;
  open_->has_compacted |= pause.kind == PauseKind::kUpdateRefs || pause.kind == PauseKind::kRelocate;
  open_->add_phase(stamp, pause.duration);
  if (pause.kind == PauseKind::kCleanup) end(out);
}

void CycleLines::finish(GcLogBatch& out) {
  if (open_ && open_->so_far().heap) end(out);
  *this = {};
}

void CycleLines::begin(GcLogBatch& out) {
  end(out);
  open_.emplace(std::exchange(next_cause_, {}));
}

void CycleLines::end(GcLogBatch& out) {
  if (open_) add_cycle(open_->so_far(), out);
  open_.reset();
}

}  // namespace jvmpulse
