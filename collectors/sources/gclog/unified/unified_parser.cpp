#include "collectors/sources/gclog/unified/unified_parser.h"

#include <bit>
#include <utility>

#include "collectors/sources/gclog/g1/g1_lines.h"
#include "collectors/sources/gclog/lines/log_cursor.h"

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

std::optional<Seconds> closing_duration(std::string_view text) {
  LogCursor word(text.substr(text.rfind(' ') + 1));
  const auto duration = word.milliseconds();
  return word.rest() == "ms" ? duration : std::nullopt;
}

}  // namespace

bool UnifiedParser::recognizes(std::string_view line) {
  const UnifiedLine parts = UnifiedLineSplitter().split(without_trailing_blanks(line));
  if (!parts.id) return UnifiedHeader().read(parts.message);
  return parts.decorations.empty() || parts.decorations.ends_with("] ") ||
         parts.message.starts_with(kPauseWord);
}

void UnifiedParser::feed(std::string_view bytes, GcLogBatch& out) {
  lines_.feed(bytes, out.losses.overlong_lines, [&](std::string_view line) { read_line(line, out); });
}

void UnifiedParser::settle(GcLogBatch& out) { pauses_.settle(out); }

void UnifiedParser::finish(GcLogBatch& out) {
  lines_.finish([&](std::string_view line) { read_line(line, out); });
  pauses_.finish(out);
  distrust_detail();
}

void UnifiedParser::read_line(std::string_view text, GcLogBatch& out) {
  if (text.empty()) return;
  UnifiedLine line = parts_.split(without_trailing_blanks(text));
  if (line.id) {
    read_with_id(*line.id, line, out);
  } else {
    read_without_id(line.message, out);
  }
}

void UnifiedParser::read_without_id(std::string_view message, GcLogBatch& out) {
  LogCursor cursor(message);
  if (const auto dropped = cursor.count(); dropped && cursor.skip(" messages dropped")) {
    out.losses.dropped_messages += static_cast<std::uint64_t>(*dropped);
    pauses_.settle(out);
    return distrust_detail();
  }
  if (last_id_) {
    if (!UnifiedHeader().read(message)) return;
    pauses_.finish(out);
    detail_ = {};
    begin_next_jvm(out);
  }
  if (header_.read(message)) publish_info(out);
}

void UnifiedParser::read_with_id(std::int64_t id, UnifiedLine& line, GcLogBatch& out) {
  line.message = without_generation(line.message);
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
  if (const std::string_view collector = GenerationChanges::collector_of_young(text); !collector.empty()) {
    detail_of(id).generations.young = cursor.find_heap_change();
    note_collector(collector, out);
  } else if (GenerationChanges::names_old(text)) {
    detail_of(id).generations.old = cursor.find_heap_change();
  } else {
    note_collector(cycle_.read(text), out);
    out.info.hides_pauses = cycle_.has_ended_one() && !last_id_;
  }
}

void UnifiedParser::read_pause(std::int64_t id, const UnifiedLine& line, GcLogBatch& out) {
  const PauseTitle title = read_pause_title(line.message.substr(kPauseWord.size()));
  if (title.rest.empty()) {
    note_collector(title.collector, out);
    detail_has_gaps_ = false;
    return pauses_.start(id, title.kind, out);
  }
  const auto duration = closing_duration(title.rest);
  if (!duration) return pauses_.lose(out);

  GcPause pause;
  pause.kind = title.kind;
  pause.duration = *duration;
  line.stamp(pause);
  end_pause(id, std::move(pause), title, out);
}

void UnifiedParser::end_pause(std::int64_t id, GcPause pause, const PauseTitle& title, GcLogBatch& out) {
  if (implies_restart(id, pause)) begin_next_jvm(out);
  note_collector(title.collector, out);
  pause.cause = title.cause;
  pause.evacuation_failed = title.evacuation_failed;
  pause.follows_restart = std::exchange(restarted_, false);
  pause.first_since_start = id == 0 && !last_id_;
  pause.heap = LogCursor(title.rest).find_heap_change();
  pause.heap_includes_old =
      pause.heap && (pause.kind == PauseKind::kMixed || pause.kind == PauseKind::kFull ||
                     pause.kind == PauseKind::kDegenerated);
  cycle_.hand_to(pause);
  add_detail(id, pause);
  out.info.hides_pauses = false;
  last_id_ = id;
  last_uptime_ = pause.end_uptime;
  pauses_.end(id, std::move(pause), out);
}

void UnifiedParser::add_detail(std::int64_t id, GcPause& pause) {
  if (std::exchange(detail_has_gaps_, false)) detail_ = {};
  G1Record& g1 = detail_of(id).g1;
  detail_.generations.complete(pause);
  if (header_.info.collector == "g1" && pause.kind <= PauseKind::kMixed) {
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
  if (pause.end_uptime && last_uptime_) return *pause.end_uptime + kStampJitter < *last_uptime_;
  return id == 0 && *last_id_ > 1 && pause.kind <= PauseKind::kFull;
}

void UnifiedParser::begin_next_jvm(GcLogBatch& out) {
  header_ = {};
  publish_info(out);
  cycle_ = {};
  inferred_region_bytes_ = 0;
  last_id_.reset();
  restarted_ = true;
}

void UnifiedParser::note_collector(std::string_view collector, GcLogBatch& out) {
  if (collector.empty() || !header_.info.collector.empty()) return;
  header_.info.collector = collector;
  publish_info(out);
}

void UnifiedParser::publish_info(GcLogBatch& out) const {
  out.info = header_.info;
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
