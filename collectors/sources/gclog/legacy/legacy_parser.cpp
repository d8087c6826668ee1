#include "collectors/sources/gclog/legacy/legacy_parser.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "collectors/sources/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kFlagsOpening = "CommandLine flags: ";

constexpr auto kCollectorFlags = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"+UseG1GC", "g1"},
    {"+UseParallelGC", "parallel"},
    {"+UseParallelOldGC", "parallel"},
    {"+UseSerialGC", "serial"},
    {"+UseConcMarkSweepGC", "cms"},
    {"+UseShenandoahGC", "shenandoah"},
});

bool is_vm_banner(std::string_view line) {
  return line.find("JRE (") != std::string_view::npos && line.find("VM (") != std::string_view::npos;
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
         line.substr(at + 1).starts_with("1 CMS");
}

}  // namespace

bool LegacyParser::recognizes(std::string_view line) {
  if (is_vm_banner(line) || line.starts_with(kFlagsOpening) || is_rotation_notice(line)) return true;
  for (std::size_t at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1)) {
    if (LegacyRecord::title_of(line.substr(at + 1, next_bracket(line, at + 1) - at))) return true;
  }
  return false;
}

void LegacyParser::feed(std::string_view bytes, GcLogBatch& out) {
  lines_.feed(bytes, out.losses.overlong_lines, [&](std::string_view line) { read_line(line, out); });
}

void LegacyParser::settle(GcLogBatch& out) {
  if (record_ && !record_->is_open() && !record_->is_amid_phase_table()) end_record(out);
}

void LegacyParser::finish(GcLogBatch& out) {
  lines_.finish([&](std::string_view line) { read_line(line, out); });
  end_record(out);
}

void LegacyParser::read_line(std::string_view line, GcLogBatch& out) {
  if (read_header(line, out)) return;
  for (std::size_t from = 0; from < line.size();) {
    const std::size_t at = next_bracket(line, from);
    const std::string_view text = line.substr(from, at - from);
    const bool closes = at < line.size() && line[at] == ']';
    if (record_) closes ? record_->close(text) : record_->read_text(text);
    from = at == line.size() || closes ? at + 1 : open_bracket(line, at, out);
  }
}

// Every rotated file repeats the header, after a notice of the rotation.
bool LegacyParser::read_header(std::string_view line, GcLogBatch& out) {
  LogCursor cursor(line);
  if (is_vm_banner(line)) {
    constexpr std::size_t kMaxVersionLength = 32;
    const std::string_view version = line.substr(std::min(line.find("(1."), line.size() - 1) + 1);
    out.info.version = version.substr(0, std::min(version.find_first_of("-)"), kMaxVersionLength));
    if (std::exchange(after_rotation_, false)) return true;
    end_record(out);
    after_header_ = true;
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
  out.info.collector.clear();
  for (const auto& [flag, collector] : kCollectorFlags) {
    if (flags.find(flag) != std::string_view::npos) out.info.collector = collector;
  }
}

std::size_t LegacyParser::open_bracket(std::string_view line, std::size_t at, GcLogBatch& out) {
  const std::size_t end = next_bracket(line, at + 1);
  const std::string_view text = line.substr(at + 1, end - at);
  const auto title = LegacyRecord::title_of(text);
  if (title && !(record_ && title->kind != PauseKind::kFull && record_->take_inner_pause())) {
    end_record(out);
    record_.emplace(*title, line.substr(0, at));
  } else if (text.ends_with(']')) {
    read_leaf(text.substr(0, text.size() - 1), out);
    return end + 1;
  } else if (record_ && can_stay_open(line, at)) {
    record_->open_inner(text);
  }
  return at + 1;
}

void LegacyParser::read_leaf(std::string_view text, GcLogBatch& out) {
  if (text.starts_with("Concurrent cleanup")) {
    if (record_ && !record_->is_open()) end_record(out);
    cycle_.read(text);
  }
  if (!record_) return;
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
  if (out.info.collector.empty()) out.info.collector = record_->collector();
  const auto uptime = record_->start_uptime();
  GcPause& pause = out.pauses.emplace_back(std::move(*record_).finish(region_bytes_));
  record_.reset();
  cycle_.hand_to(pause);

  const bool clock_fell = uptime && last_uptime_ && *uptime + kStampJitter < *last_uptime_;
  pause.first_since_start = std::exchange(after_header_, false);
  pause.follows_restart = std::exchange(had_pause_, true) && (pause.first_since_start || clock_fell);
  if (uptime) last_uptime_ = uptime;
}

}  // namespace jvmpulse
