#include "collectors/sources/gclog/legacy/legacy_record.h"

#include <utility>

#include "collectors/sources/gclog/g1/g1_lines.h"
#include "collectors/sources/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

bool mentions(std::string_view text, std::string_view words) {
  return text.find(words) != std::string_view::npos;
}

// Reads `DATE: UPTIME: #ID: ` backwards. Each is optional, and a concurrent thread may have torn them.
void stamp_start(std::string_view before, GcPause& pause) {
  for (int stamps = 0; stamps < 3 && before.ends_with(": "); ++stamps) {
    before.remove_suffix(2);
    const std::size_t start = before.find_last_not_of("0123456789.,:+-T#") + 1;
    LogCursor word(before.substr(start));
    before = before.substr(0, start);
    if (const auto date = word.date_time()) {
      if (!pause.end_time) pause.end_time = date;
    } else if (const auto uptime = word.seconds(); word.rest().empty() && !pause.end_uptime) {
      pause.end_uptime = uptime;
    }
  }
}

// `, 0.0123 secs`, or Shenandoah's `, 1.23 ms`.
std::optional<Seconds> record_duration(std::string_view text) {
  const std::size_t comma = text.rfind(", ");
  if (comma == std::string_view::npos) return std::nullopt;
  LogCursor value(text.substr(comma + 2));
  const auto time = value.seconds();
  if (time && value.rest() == " ms") return *time / 1000;
  return value.rest() == " secs" ? time : std::nullopt;
}

// What can follow `GC` in a young collection, unlike in `[GC concurrent-mark-end` or `[GC Worker Total`.
bool continues_young_title(LogCursor after) {
  const std::string_view rest = after.rest();
  return rest.empty() || after.at_digit() ||
         std::string_view("([-#,").find(rest.front()) != std::string_view::npos ||
         rest.starts_with("Adaptive");
}

}  // namespace

std::optional<PauseTitle> LegacyRecord::title_of(std::string_view text) {
  LogCursor cursor(text);
  if (cursor.skip("Pause ")) {
    if (mentions(text, ", start]") || !mentions(text, " ms]")) return std::nullopt;
    PauseTitle title = read_pause_title(cursor.rest());
    title.collector = "shenandoah";
    return title;
  }
  PauseTitle title;
  const bool is_full = cursor.skip("Full ");
  if (!cursor.skip("GC")) return std::nullopt;
  if (is_full) {
    title.kind = PauseKind::kFull;
  } else if (cursor.skip(" remark")) {
    title = {PauseKind::kRemark, "", "g1", false, ""};
  } else if (cursor.skip(" cleanup")) {
    title = {PauseKind::kCleanup, "", "g1", false, ""};
  } else if (cursor.skip(" pause")) {
    title = {PauseKind::kYoung, "", "g1", false, ""};
  } else if (continues_young_title(cursor.skip_spaces())) {
    title.kind = PauseKind::kYoung;
  } else {
    return std::nullopt;
  }
  title.rest = cursor.rest();
  read_pause_notes(title);
  if (title.cause == "CMS Initial Mark") title = {PauseKind::kInitialMark, "", "cms", false, title.rest};
  if (title.cause == "CMS Final Remark") title = {PauseKind::kRemark, "", "cms", false, title.rest};
  title.evacuation_failed |= title.rest.starts_with("--");
  return title;
}

LegacyRecord::LegacyRecord(const PauseTitle& title, std::string_view before)
    : collector_(title.collector), stamped_at_end_(title.collector == "shenandoah") {
  pause_.kind = title.kind;
  pause_.cause = title.cause;
  pause_.evacuation_failed = title.evacuation_failed;
  stamp_start(before, pause_);
}

bool LegacyRecord::take_inner_pause() {
  return open_ && pause_.kind == PauseKind::kRemark && collector_ == "cms" &&
         !std::exchange(had_inner_pause_, true);
}

LegacyRecord::Inner LegacyRecord::classify(std::string_view text) {
  if (const std::string_view collector = GenerationChanges::collector_of_young(text); !collector.empty()) {
    collector_ = collector;
    return Inner::kYoung;
  }
  if (pause_.kind != PauseKind::kYoung) return Inner::kOther;
  if (GenerationChanges::names_old(text)) pause_.kind = PauseKind::kFull;
  if (text.starts_with("1 CMS-initial-mark")) pause_.kind = PauseKind::kInitialMark;
  if (text.starts_with("YG occupancy")) pause_.kind = PauseKind::kRemark;
  if (pause_.kind > PauseKind::kFull) collector_ = "cms";
  return Inner::kOther;
}

void LegacyRecord::open_inner(std::string_view text) {
  if (open_ && depth_ < inner_.size()) inner_[depth_++] = classify(text);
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
  }
}

void LegacyRecord::read_text(std::string_view text) {
  if (!open_) return;
  pause_.evacuation_failed |= mentions(text, "(to-space ") || mentions(text, "promotion failed");
  const auto change = LogCursor(text).find_heap_change();
  if (change && depth_ == 0) pause_.heap = change;
  if (change && depth_ > 0 && inner_[depth_ - 1] == Inner::kYoung) generations_.young = change;
}

void LegacyRecord::close(std::string_view text) {
  if (!open_) return;
  read_text(text);
  if (depth_ > 0) {
    if (text.ends_with("secs") || text.ends_with(')')) --depth_;  // Any other `]` is the application's.
  } else if (const auto duration = record_duration(text)) {
    pause_.duration = *duration;
    open_ = false;
  }
}

// `10.0M(10.0M)->0.0B(10.0M) Survivors: 2048.0K->2048.0K Heap: 138.5M(256.0M)->119.0M(256.0M)`
void LegacyRecord::read_g1_spaces(std::string_view text) {
  LogCursor cursor(text);
  collector_ = "g1";
  eden_bytes_ = cursor.bytes();
  survivors_ = cursor.after("Survivors:").heap_change();
  if (const auto heap = cursor.after("Heap:").heap_change()) pause_.heap = heap;
}

GcPause LegacyRecord::finish(std::optional<std::int64_t> region_bytes) && {
  if (!stamped_at_end_ && pause_.end_uptime) *pause_.end_uptime += pause_.duration;
  if (!stamped_at_end_ && pause_.end_time) *pause_.end_time += pause_.duration;
  pause_.heap_includes_old =
      pause_.heap && (pause_.kind == PauseKind::kMixed || pause_.kind == PauseKind::kFull ||
                      pause_.kind == PauseKind::kDegenerated);
  if (collector_ != "g1" || pause_.kind > PauseKind::kMixed) {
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
