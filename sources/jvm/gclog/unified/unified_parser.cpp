#include "sources/jvm/gclog/unified/unified_parser.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sources/jvm/gclog/event_lines.h"
#include "sources/jvm/gclog/g1/g1_lines.h"
#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kPauseWord = "Pause ";

// Generational ZGC puts `Y: `, `y: ` or `O: ` before its messages.
std::string_view without_generation(std::string_view message) {
  return message.size() > 3 && message[1] == ':' ? message.substr(3) : message;
}

std::string_view without_trailing_blanks(std::string_view line) {
  while (line.ends_with(' ') || line.ends_with('\t') || line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::optional<OutOfMemoryKind> read_out_of_memory(LogCursor message) {
  if (message.skip("Out Of Memory (")) return OutOfMemoryKind::kHeap;
  if (message.skip("GC Overhead Limit exceeded too often") ||
      message.skip("GC is exceeding overhead limit")) {
    return OutOfMemoryKind::kGcOverhead;
  }
  return std::nullopt;
}

}  // namespace

bool UnifiedParser::recognizes(std::string_view line) {
  const UnifiedLine parts = UnifiedLineSplitter().split({without_trailing_blanks(line)});
  return parts.id || UnifiedHeader().read(parts.message);
}

bool UnifiedParser::read(const LogLine& line, GcLogBatch& out) {
  UnifiedLine parts = parts_.split({without_trailing_blanks(line.text), line.wrapper_date});
  if (!parts.id) {
    if (parts.message.starts_with("Using ") && UnifiedHeader().read(parts.message))
      imitations_.note_header(parts);
    return is_from_jvm(parts) && read_without_id(parts, out);
  }
  if (without_generation(parts.message).starts_with(kPauseWord) && imitations_.is_imitation(parts, *parts.id))
    return false;
  if (ids_.is_news(*parts.id)) count_missing(*parts.id, parts, out);
  parts.message = without_generation(parts.message);
  read_with_id(*parts.id, parts, out);
  return true;
}

void UnifiedParser::settle(GcLogBatch& out) { pauses_.settle(out); }

void UnifiedParser::finish(GcLogBatch& out) {
  pauses_.finish(out);
  cycles_.finish(out);
  promotion_failed_ = false;
  distrust_detail();
}

bool UnifiedParser::is_from_jvm(const UnifiedLine& line) const {
  return !shape_ || line.shape() == *shape_ || line.decorations.find("][gc") != std::string_view::npos;
}

void UnifiedParser::count_missing(std::int64_t id, const UnifiedLine& line, GcLogBatch& out) {
  if (!is_from_jvm(line) && !line.message.starts_with(kPauseWord)) return;
  if (ids_.is_jump(id) && clock_fell(line.stamp())) begin_next_jvm(out);
  out.losses.missing_pauses += ids_.see(id);
}

bool UnifiedParser::read_without_id(const UnifiedLine& line, GcLogBatch& out) {
  LogCursor cursor(line.message);
  if (const auto dropped = cursor.count(); dropped && cursor.skip(" messages dropped")) {
    out.losses.dropped_messages += static_cast<std::uint64_t>(*dropped);
    pauses_.settle(out);
    distrust_detail();
    return true;
  }
  if (read_event(line, out) || cycles_.read_trigger(line.message, out)) return true;
  if (ids_.has_any()) {
    if (!UnifiedHeader().read(line.message)) return false;
    pauses_.finish(out);
    detail_ = {};
    begin_next_jvm(out);
  }
  if (!header_.read(line.message)) return false;
  publish_info(out);
  return true;
}

// Any thread may log these, so they may come with an id or without.
bool UnifiedParser::read_event(const UnifiedLine& line, GcLogBatch& out) {
  if (line.message == "Promotion failed") {
    promotion_failed_ = true;
  } else if (line.message == kPacingTableTitle) {
    header_.info.logs_pacing = out.info.logs_pacing = true;
  } else if (const auto stall = read_stall(line.message)) {
    line.stamp().mark_end_of(out.stalls.emplace_back(*stall));
    out.stalls.back().run = out.info.run;
  } else if (const auto kind = read_out_of_memory(LogCursor(line.message))) {
    line.stamp().mark_end_of(out.out_of_memory.emplace_back(OutOfMemory{.kind = *kind, .run = out.info.run}));
  } else {
    return false;
  }
  return true;
}

void UnifiedParser::read_with_id(std::int64_t id, const UnifiedLine& line, GcLogBatch& out) {
  LogCursor cursor(line.message);
  if (cursor.skip(kPauseWord)) return read_pause(id, line, out);

  std::string_view text = cursor.skip_spaces().rest();
  const bool indented = text.size() < line.message.size();
  if (const G1Line* known = indented ? match_g1_phase(text) : match_g1_note(text)) {
    return known->read(text, detail_of(id).g1);
  }
  if (indented && !text.starts_with('R')) return;  // Of the indented lines, only ZGC's `Reclaimed:` is left.

  if (cursor.skip("User=")) {
    const auto user = cursor.seconds();
    return pauses_.add_cpu(id, user, cursor.after("Sys=").seconds(), out);
  }
  if (GcKind collector = GenerationChanges::collector_of_young(text); collector.is_known()) {
    detail_of(id).generations.young = cursor.find_heap_change();
    note_collector(collector, out);
  } else if (GenerationChanges::names_old(text)) {
    detail_of(id).generations.old = cursor.find_heap_change();
  } else if (CycleLines::is_about_cycle(text)) {
    read_cycle(line, out);
  } else if (!read_event(line, out)) {
    carry_.read(text);
  }
}

void UnifiedParser::read_cycle(const UnifiedLine& line, GcLogBatch& out) {
  const LogStamp stamp = line.stamp();
  if (!last_id_) {  // No pause has told of the decorations and the clock.
    if (clock_fell(stamp)) begin_next_jvm(out);
    shape_ = line.shape();
    latest_ = stamp;
  }
  note_collector(carry_.read(line.message), out);
  cycles_.read(line.message, stamp, out);
  out.info.hides_pauses = carry_.has_ended_one() && !last_id_;
}

void UnifiedParser::read_pause(std::int64_t id, const UnifiedLine& line, GcLogBatch& out) {
  const PauseTitle title = read_pause_title(line.message.substr(kPauseWord.size()));
  if (title.rest.empty()) {
    note_collector(title.collector, out);
    detail_has_gaps_ = false;
    return pauses_.start(id, title.kind, out);
  }
  const auto duration = LogCursor(title.rest).closing_duration();
  if (!duration) return pauses_.lose(out);

  GcPause pause;
  pause.kind = title.kind;
  pause.duration = *duration;
  line.stamp().mark_end_of(pause);
  shape_ = line.shape();
  end_pause(id, std::move(pause), title, out);
}

void UnifiedParser::end_pause(std::int64_t id, GcPause pause, const PauseTitle& title, GcLogBatch& out) {
  if (implies_restart(id, pause)) {
    begin_next_jvm(out);
    ids_.see(id);
  }
  note_collector(title.collector, out);
  if (pause.kind <= PauseKind::kFull) ids_.see_current(id);
  pause.cause = title.cause;
  pause.evacuation_failed = title.evacuation_failed;
  if (pause.kind == PauseKind::kYoung) pause.evacuation_failed |= std::exchange(promotion_failed_, false);
  pause.follows_restart = std::exchange(restarted_, false);
  pause.first_since_start = id == 0 && !last_id_;
  pause.heap = LogCursor(title.rest).find_heap_change();
  pause.heap_includes_old =
      pause.heap && (pause.kind == PauseKind::kMixed || pause.kind == PauseKind::kFull ||
                     pause.kind == PauseKind::kDegenerated);
  cycles_.note_pause(pause, title.starts_marking, out);
  carry_.hand_to(pause);
  add_detail(id, pause);
  out.info.hides_pauses = false;
  last_id_ = id;
  latest_ = LogStamp::end_of(pause);
  pauses_.end(id, std::move(pause), out);
}

void UnifiedParser::add_detail(std::int64_t id, GcPause& pause) {
  if (std::exchange(detail_has_gaps_, false)) detail_ = {};
  G1Record& g1 = detail_of(id).g1;
  detail_.generations.complete(pause);
  if (header_.info.collector == GcKind::kG1 && pause.kind <= PauseKind::kMixed) {
    // A rotated log has lost its header. Regions are a power of two in size and on average over half full.
    if (pause.heap && g1.eden_regions && g1.old && g1.regions_in_use > 0) {
      const auto fill = static_cast<std::uint64_t>(pause.heap->before / g1.regions_in_use);
      inferred_region_bytes_ =
          std::max(inferred_region_bytes_, static_cast<std::int64_t>(std::bit_ceil(fill)));
    }
    constexpr std::int64_t kSmallestRegion = 1 << 20;
    g1.region_bytes = header_.region_bytes;
    if (!g1.region_bytes && inferred_region_bytes_ >= kSmallestRegion)
      g1.region_bytes = inferred_region_bytes_;
    if (header_.compressed_oops) g1.slots_per_card = header_.card_bytes / (*header_.compressed_oops ? 4 : 8);
    g1.complete(pause);
  }
  detail_.id = -1;
}

// For a JVM that logs no header. Ids alone prove little: a marking cycle keeps its id while others go by.
bool UnifiedParser::implies_restart(std::int64_t id, const GcPause& pause) const {
  constexpr Seconds kStampJitter{0.1};
  if (!last_id_) return false;
  if (pause.end_uptime && latest_.uptime) return *pause.end_uptime + kStampJitter < *latest_.uptime;
  return id == 0 && *last_id_ > 1 && pause.kind <= PauseKind::kFull;
}

// A concurrent thread may be held up between stamping its line and writing it.
bool UnifiedParser::clock_fell(const LogStamp& stamp) const {
  constexpr Seconds kLongestDelay{1};
  return stamp.uptime && latest_.uptime && *stamp.uptime + kLongestDelay < *latest_.uptime;
}

void UnifiedParser::begin_next_jvm(GcLogBatch& out) {
  pauses_.release(out);
  cycles_.finish(out);
  begin_next_run(out);
  header_ = {};
  publish_info(out);
  carry_ = {};
  ids_ = {};
  latest_ = {};
  shape_.reset();
  inferred_region_bytes_ = 0;
  last_id_.reset();
  restarted_ = true;
}

void UnifiedParser::note_collector(GcKind collector, GcLogBatch& out) {
  if (!collector.is_known() || header_.info.collector.is_known()) return;
  header_.info.collector = collector;
  publish_info(out);
}

void UnifiedParser::publish_info(GcLogBatch& out) const {
  const std::uint32_t run = out.info.run;
  out.info = header_.info;
  out.info.run = run;
  out.info.format = GcLogFormat::kUnified;
  out.info.vm = "hotspot";
}

// Sums over a pause's lines are wrong if some of the lines are missing.
void UnifiedParser::distrust_detail() { detail_has_gaps_ = true; }

UnifiedParser::Detail& UnifiedParser::detail_of(std::int64_t id) {
  if (detail_.id != id) {
    detail_ = {};
    detail_.id = id;
  }
  return detail_;
}

}  // namespace jvmpulse
