#include "sources/jvm/gclog/legacy/legacy_record.h"

#include <algorithm>
#include <utility>

#include "sources/jvm/gclog/g1/g1_lines.h"
#include "sources/jvm/gclog/legacy/legacy_words.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

bool mentions(std::string_view text, std::string_view words) {
  return text.find(words) != std::string_view::npos;
}

// Brackets that end in a duration of their own, and into which other flags print whole lines.
constexpr auto kTimedBrackets = std::to_array<std::string_view>(
    {"Class Histogram", "Heap Dump", "GC ref-proc", "Rescan", "weak refs processing", "Unloading",
     "Finalize Marking", "marking phase", "par mark", "reference processing", "class unloading",
     "summary phase", "adjust roots", "compaction phase", "par compact", "pre compact", "post compact",
     "GC (CMS Final Remark)"});

// `23000K(120000K)`, just before the duration.
bool ends_in_heap_level(std::string_view text) {
  text = text.substr(0, text.rfind(", "));
  LogCursor word(text.substr(text.rfind(' ') + 1));
  return word.bytes() && word.parenthesized() && word.rest().empty();
}

}  // namespace

LegacyRecord::LegacyRecord(const PauseTitle& title, std::string_view before)
    : collector_(title.collector),
      stamped_at_end_(title.collector == GcKind::kShenandoah),
      starts_marking_(title.starts_marking) {
  pause_.kind = title.kind;
  pause_.cause = title.cause;
  pause_.evacuation_failed = title.evacuation_failed;
  legacy_stamp(before).mark_end_of(pause_);
  // Another thread's record may have torn the stamps off.
  follows_words_ = !ends_in_legacy_stamp(before) && !mentions(before, "concurrent") &&
                   std::ranges::count_if(before, [](char letter) { return letter >= 'A'; }) > 2;
}

bool LegacyRecord::take_inner_pause() {
  return open_ && pause_.kind == PauseKind::kRemark && collector_ == GcKind::kCms &&
         !std::exchange(had_inner_pause_, true);
}

LegacyRecord::Inner LegacyRecord::classify(std::string_view text) {
  if (GcKind collector = GenerationChanges::collector_of_young(text); collector.is_known()) {
    collector_ = collector;
    return Inner::kYoung;
  }
  const bool is_old = GenerationChanges::names_old(text);
  if (pause_.kind == PauseKind::kYoung) {
    if (is_old) pause_.kind = PauseKind::kFull;
    if (text.starts_with("1 CMS-initial-mark") || text.starts_with("1 ASCMS-initial-mark"))
      pause_.kind = PauseKind::kInitialMark;
    if (text.starts_with("YG occupancy")) pause_.kind = PauseKind::kRemark;
    if (pause_.kind > PauseKind::kFull) collector_ = GcKind::kCms;
  }
  const auto begins_text = [&](std::string_view name) { return text.starts_with(name); };
  return is_old || std::ranges::any_of(kTimedBrackets, begins_text) ? Inner::kTimed : Inner::kUnknown;
}

void LegacyRecord::open_inner(std::string_view text, bool is_stamped) {
  if (!open_ || depth_ == inner_.size()) return;
  const Inner inner = classify(text);
  const bool is_timed = is_stamped && !mentions(text, "concurrent-") && !text.starts_with("Verifying");
  inner_[depth_++] = inner == Inner::kUnknown && is_timed ? Inner::kTimed : inner;
}

void LegacyRecord::end_line() {
  const auto kept =
      std::remove(inner_.begin(), inner_.begin() + static_cast<std::ptrdiff_t>(depth_), Inner::kUnknown);
  depth_ = static_cast<std::size_t>(kept - inner_.begin());
}

void LegacyRecord::read_leaf(std::string_view text) {
  LogCursor cursor(text);
  if (cursor.skip("G1Ergonomics (CSet Construction) ")) {
    text = cursor.rest();
    if (const G1Line* known = match_g1_note(text)) known->read(text, g1_);
  } else if (open_) {
    if (classify(text) == Inner::kYoung) generations_.young = cursor.find_heap_change();
    pause_.evacuation_failed |= mentions(text, "promotion failed");
  } else if (cursor.skip("Times: ")) {
    pause_.user_cpu = cursor.after("user=").seconds();
    pause_.system_cpu = cursor.after("sys=").seconds();
  } else if (cursor.skip("Eden: ")) {
    read_g1_spaces(cursor.rest());
  } else if (const G1Line* known = match_g1_phase(text)) {
    known->read(text, g1_);
  } else if (collector_ == GcKind::kG1 && !pause_.heap) {
    pause_.heap = cursor.skip_spaces().heap_change();  // Early G1: `[ 70M->22M(256M)]`.
  }
}

void LegacyRecord::read_text(std::string_view text) {
  if (!open_) return;
  pause_.evacuation_failed |= mentions(text, "(to-space ") || mentions(text, "promotion fail");
  if (pause_.kind == PauseKind::kYoung && mentions(text, "(concurrent mode ")) pause_.kind = PauseKind::kFull;
  const auto change = LogCursor(text).find_heap_change();
  if (change && change->capacity && depth_ == 0) pause_.heap = change;
  if (change && depth_ > 0 && inner_[depth_ - 1] == Inner::kYoung) generations_.young = change;
}

void LegacyRecord::close(std::string_view text, const LogLine& line) {
  if (!open_) return;
  read_text(text);
  const auto duration = legacy_duration(text);
  if (depth_ > 0) {
    // Any other `]` is the application's.
    if (duration || text.ends_with(')') || inner_[depth_ - 1] == Inner::kUnknown) --depth_;
  } else if (duration) {
    pause_.duration = *duration;
    open_ = false;
    shows_level_ = ends_in_heap_level(text);
    received_ = line.wrapper_time();
  }
}

bool LegacyRecord::is_imitation(bool log_has_stamps) const {
  constexpr Seconds kLongestDoubtful{60};
  constexpr Seconds kLongestWithoutClock = std::chrono::hours(1);
  if (pause_.end_uptime || pause_.end_time) return false;
  return log_has_stamps ? follows_words_ || pause_.duration > kLongestDoubtful
                        : pause_.duration > (follows_words_ ? kLongestDoubtful : kLongestWithoutClock);
}

void LegacyRecord::name_bare_mark(PauseKind kind) {
  if (pause_.kind != PauseKind::kYoung || !shows_level_ || pause_.heap || collector_ == GcKind::kG1) return;
  pause_.kind = kind;
  collector_ = GcKind::kCms;
}

// `10.0M(10.0M)->0.0B(10.0M) Survivors: 2048.0K->2048.0K Heap: 138.5M(256.0M)->119.0M(256.0M)`
void LegacyRecord::read_g1_spaces(std::string_view text) {
  LogCursor cursor(text);
  collector_ = GcKind::kG1;
  eden_bytes_ = cursor.bytes();
  survivors_ = cursor.after("Survivors:").heap_change();
  if (const auto heap = cursor.after("Heap:").heap_change()) pause_.heap = heap;
}

GcPause LegacyRecord::finish(std::optional<std::int64_t> region_bytes) && {
  if (!stamped_at_end_ && pause_.end_uptime) *pause_.end_uptime += pause_.duration;
  if (!stamped_at_end_ && pause_.end_time) *pause_.end_time += pause_.duration;
  if (!pause_.end_time) pause_.end_time = received_;
  pause_.heap_includes_old =
      pause_.heap && (pause_.kind == PauseKind::kMixed || pause_.kind == PauseKind::kFull ||
                      pause_.kind == PauseKind::kDegenerated);
  if (collector_ != GcKind::kG1 || pause_.kind > PauseKind::kMixed) {
    generations_.complete(pause_);
    return std::move(pause_);
  }
  if (eden_bytes_ && survivors_) {
    GenerationChanges{HeapChange{*eden_bytes_ + survivors_->before, survivors_->after, {}}, {}}.complete(
        pause_);
    g1_.surviving_bytes = pause_.copied_bytes;
    if (!region_bytes && g1_.eden_regions > 0) region_bytes = *eden_bytes_ / *g1_.eden_regions;
    if (!g1_.eden_regions && region_bytes > 0) {
      g1_.eden_regions = *eden_bytes_ / *region_bytes;
      g1_.survivor_regions = survivors_->before / *region_bytes;
    }
  }
  g1_.region_bytes = region_bytes;
  g1_.complete(pause_);
  return std::move(pause_);
}

}  // namespace jvmpulse
