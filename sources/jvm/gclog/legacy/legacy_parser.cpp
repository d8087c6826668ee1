#include "sources/jvm/gclog/legacy/legacy_parser.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/text.h"
#include "sources/jvm/gclog/event_lines.h"
#include "sources/jvm/gclog/known_words.h"
#include "sources/jvm/gclog/legacy/legacy_words.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kFlagsOpening = "CommandLine flags: ";

constexpr auto kCollectorFlags = std::to_array<std::pair<std::string_view, GcKind>>({
    {"+UseG1GC", GcKind::kG1},
    {"+UseParallelGC", GcKind::kParallel},
    {"+UseParallelOldGC", GcKind::kParallel},
    {"+UseSerialGC", GcKind::kSerial},
    {"+UseConcMarkSweepGC", GcKind::kCms},
    {"+UseShenandoahGC", GcKind::kShenandoah},
});

bool is_vm_banner(std::string_view line) {
  return contains(line, "JRE (") && contains(line, "VM (") && contains(line, ") for ");
}

bool is_rotation_notice(std::string_view line) {
  return line.find(" GC log file created ") != std::string_view::npos;
}

// The line's size if there is none.
std::size_t next_bracket(std::string_view line, std::size_t from) {
  const auto* found =
      std::find_if(line.begin() + from, line.end(), [](char c) { return c == '[' || c == ']'; });
  return static_cast<std::size_t>(found - line.begin());
}

// Address ranges, `[0x0, 0x1)`, and a terminal's colour codes open brackets that never close.
bool can_stay_open(std::string_view line, std::size_t at) {
  if (at + 1 == line.size() || (at > 0 && line[at - 1] == '\x1b')) return false;
  return std::isalpha(static_cast<unsigned char>(line[at + 1])) != 0 ||
         line.substr(at + 1).starts_with("1 CMS") || line.substr(at + 1).starts_with("1 ASCMS");
}

}  // namespace

bool LegacyParser::recognizes(std::string_view line) {
  if (is_vm_banner(line) || line.starts_with(kFlagsOpening) || is_rotation_notice(line)) return true;
  for (std::size_t at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1)) {
    if (legacy_title(line.substr(0, at), line.substr(at + 1, next_bracket(line, at + 1) - at))) return true;
  }
  return false;
}

void LegacyParser::settle(GcLogBatch& out) {
  if (record_ && !record_->is_open() && !record_->is_amid_phase_table()) end_record(out);
}

void LegacyParser::finish(GcLogBatch& out) {
  end_record(out);
  cycles_.finish(out);
}

bool LegacyParser::read(const LogLine& line, GcLogBatch& out) {
  const std::string_view whole = line.text;
  line_is_ours_ = false;
  for (std::size_t from = 0; from < whole.size();) {
    const std::size_t at = next_bracket(whole, from);
    const std::string_view text = whole.substr(from, at - from);
    const bool closes = at < whole.size() && whole[at] == ']';
    if (record_) closes ? record_->close(text, line) : record_->read_text(text);
    from = at == whole.size() || closes ? at + 1 : open_bracket(line, at, out);
  }
  if (record_) record_->end_line();
  if (line_is_ours_ || read_header(whole, out)) return true;
  if (out.info.collector == GcKind::kShenandoah) read_shenandoah_notice(whole, out);
  return false;
}

// These lines have no brackets and no time stamps.
void LegacyParser::read_shenandoah_notice(std::string_view line, GcLogBatch& out) {
  if (line.starts_with("Trigger")) settle(out);
  cycles_.read_trigger(line, out);
  out.info.logs_pacing |= line.starts_with(kPacingTableTitle);
  if (const auto stall = read_stall(line)) {
    latest_.mark_end_of(out.stalls.emplace_back(*stall));
    out.stalls.back().run = out.info.run;
  }
}

// Every rotated file repeats the header, after a notice of the rotation.
bool LegacyParser::read_header(std::string_view line, GcLogBatch& out) {
  LogCursor cursor(line);
  if (is_vm_banner(line)) {
    if (!std::exchange(after_rotation_, false)) {
      finish(out);
      if (had_pause_ && !after_header_) begin_next_run(out);
      after_header_ = true;
    }
    out.info.version = leading_java_version(line.substr(std::min(line.find("(1."), line.size() - 1) + 1));
  } else if (cursor.skip(kFlagsOpening)) {
    read_flags(cursor.rest(), out);
  } else if (cursor.skip("  region size ")) {
    region_bytes_ = cursor.bytes();
  } else if (!line.ends_with(']') && is_rotation_notice(line)) {
    after_rotation_ = true;
  } else {
    return false;
  }
  return true;
}

void LegacyParser::read_flags(std::string_view flags, GcLogBatch& out) {
  const LogCursor cursor(flags);
  out.info.max_heap_bytes = cursor.after(":MaxHeapSize=").count();
  region_bytes_ = cursor.after(":G1HeapRegionSize=").count();
  if (const auto workers = cursor.after(":ParallelGCThreads=").count()) {
    out.info.max_workers = static_cast<int>(std::min<std::int64_t>(*workers, 1 << 20));
  }
  out.info.collector = {};
  for (const auto& [flag, collector] : kCollectorFlags) {
    if (flags.find(flag) != std::string_view::npos) out.info.collector = collector;
  }
}

std::size_t LegacyParser::open_bracket(const LogLine& line, std::size_t at, GcLogBatch& out) {
  const std::size_t end = next_bracket(line.text, at + 1);
  const std::string_view before = line.text.substr(0, at);
  const std::string_view text = line.text.substr(at + 1, end - at);
  const auto title = legacy_title(before, text);
  if (title && !(record_ && title->kind != PauseKind::kFull && record_->take_inner_pause())) {
    end_record(out);
    record_.emplace(*title, before);
    line_is_ours_ = true;
  } else if (text.ends_with(']')) {
    read_leaf(text.substr(0, text.size() - 1), line, at, out);
    return end + 1;
  } else if (record_ && can_stay_open(line.text, at)) {
    record_->open_inner(text, title || ends_in_legacy_stamp(before));
  }
  return at + 1;
}

void LegacyParser::read_leaf(std::string_view text, const LogLine& line, std::size_t at, GcLogBatch& out) {
  if (text.starts_with("ASCMS-")) text.remove_prefix(2);
  if (CycleLines::is_about_cycle(text)) {
    settle(out);
    LogStamp stamp = legacy_stamp(line.text.substr(0, at));
    if (!stamp.time) stamp.time = line.wrapper_time();
    if (stamp.uptime || stamp.time) latest_ = stamp;
    carry_.read(text);
    cycles_.read(text, stamp, out);
    line_is_ours_ = true;
  }
  if (!record_) return;
  line_is_ours_ |= !record_->is_open() && record_->is_amid_phase_table() && line.text.starts_with("   ");
  record_->read_leaf(text);
  if (!record_->is_open() && text.starts_with("Times: ")) end_record(out);
}

void LegacyParser::end_record(GcLogBatch& out) {
  constexpr Seconds kStampJitter{1};
  if (!record_) return;
  if (record_->is_open()) {
    ++out.losses.unreadable_records;
    return record_.reset();
  }
  if (record_->is_imitation(last_uptime_.has_value())) return record_.reset();
  // Without a header the log may begin between CMS's two marks, so neither can be named.
  record_->name_bare_mark(!knows_cms_phase_ && !after_header_ ? PauseKind::kConcurrent
                          : cms_is_marking_                   ? PauseKind::kRemark
                                                              : PauseKind::kInitialMark);
  const auto uptime = record_->start_uptime();
  const bool clock_fell = uptime && last_uptime_ && *uptime + kStampJitter < *last_uptime_;
  if (uptime) last_uptime_ = uptime;
  if (clock_fell && !after_header_) {
    cycles_.finish(out);
    begin_next_run(out);
    if (record_->collector().is_known()) out.info.collector = record_->collector();
  }
  if (!out.info.collector.is_known()) out.info.collector = record_->collector();

  const bool starts_marking = record_->starts_marking();
  GcPause& pause = out.pauses.emplace_back(std::move(*record_).finish(region_bytes_));
  record_.reset();
  pause.run = out.info.run;
  pause.first_since_start = std::exchange(after_header_, false);
  pause.follows_restart = std::exchange(had_pause_, true) && (pause.first_since_start || clock_fell);
  constexpr Seconds kJustStarted{10};
  knows_cms_phase_ |= pause.first_since_start || pause.end_uptime.value_or(kJustStarted) < kJustStarted ||
                      (pause.kind != PauseKind::kYoung && pause.kind != PauseKind::kConcurrent);
  if (pause.kind != PauseKind::kYoung) cms_is_marking_ = pause.kind == PauseKind::kInitialMark;
  latest_ = LogStamp::end_of(pause);
  cycles_.note_pause(pause, starts_marking, out);
  carry_.hand_to(pause);
}

}  // namespace jvmpulse
