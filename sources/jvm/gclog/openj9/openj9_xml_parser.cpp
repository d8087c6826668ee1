#include "sources/jvm/gclog/openj9/openj9_xml_parser.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/text.h"
#include "sources/jvm/gclog/known_words.h"

namespace jvmpulse {
namespace {

void read_openj9_setting(std::string_view name, std::string_view value, GcLogInfo& info) {
  if (name == "gcPolicy") {
    info.collector = GcKind::of_openj9_policy(value.substr(value.find(':') + 1));
  } else if (name == "gcthreads") {
    info.max_workers = parse_integer<std::uint16_t>(value);
  } else if (name == "maxHeapSize" && value.starts_with("0x")) {
    std::int64_t bytes = 0;
    std::from_chars(value.data() + 2, value.data() + value.size(), bytes, 16);
    if (bytes > 0) info.max_heap_bytes = bytes;
  }
}

}  // namespace

bool OpenJ9XmlParser::recognizes(std::string_view line) {
  // The root alone does not tell: IBM's Java 5 and 6 wrote another format under the same one.
  constexpr std::array<std::string_view, 5> kMarks = {
      "/j9/verbosegc\"", "<initialized id=", "<exclusive-start ", "<exclusive-end ", "<gc-start "};
  return contains(line, "<") && std::any_of(kMarks.begin(), kMarks.end(),
                                            [&](std::string_view mark) { return contains(line, mark); });
}

bool OpenJ9XmlParser::read(const LogLine& line, GcLogBatch& out) {
  if (tgc_.read(line, out)) return true;
  if (!tags_.read_line(line.text, [&](const XmlTag& tag) { read_tag(tag, out); })) damaged_ = true;
  return trim(line.text).starts_with('<');
}

void OpenJ9XmlParser::finish(GcLogBatch& out) {
  damaged_ = damaged_ || in_pause_;
  forget_pause(out);
  tags_.restart();
  tgc_.finish(out);
}

// Ids only grow in one JVM, also from file to file. They number tags, not pauses, so the pauses in a gap are
// reckoned from the longest pause seen.
void OpenJ9XmlParser::follow_id(const XmlTag& tag, GcLogBatch& out) {
  constexpr std::int64_t kIdsOfScavenge = 12;
  constexpr std::int64_t kWidestGapByDamage = 7;
  const auto id = LogCursor(tag["id"]).count();
  if (!id) return;
  const bool is_landmark = tag.name() == "initialized" || tag.name().starts_with("exclusive-");
  if (is_landmark && id <= last_pause_id_) {
    begin_next_run(out);
    restarted_ = true;
    last_pause_id_.reset();
  } else if (is_landmark && last_pause_id_ && last_id_ && *id - *last_id_ - 1 > kWidestGapByDamage) {
    const std::int64_t pauses = (*id - *last_id_ - 1) / std::max(kIdsOfScavenge, most_ids_in_pause_);
    out.losses.missing_pauses += static_cast<std::uint64_t>(std::max<std::int64_t>(1, pauses));
  }
  last_id_ = id;
  ids_in_pause_ = tag.name() == "exclusive-start" ? 1 : ids_in_pause_ + 1;
  if (in_pause_) most_ids_in_pause_ = std::max(most_ids_in_pause_, ids_in_pause_);
}

void OpenJ9XmlParser::read_tag(const XmlTag& tag, GcLogBatch& out) {
  follow_id(tag, out);
  if (tag.name() == "exclusive-end") return end_pause(tag, out);
  if (tag.name() == "attribute") return read_openj9_setting(tag["name"], tag["value"], out.info);
  if (tag.name() != "exclusive-start") return pause_.read(tag);
  // What was gathered between pauses stays: a concurrent scavenge copies then.
  if (in_pause_) {
    damaged_ = true;
    forget_pause(out);
  }
  in_pause_ = true;
  first_since_start_ = tag["id"] == "2";  // `initialized` has the first id.
}

void OpenJ9XmlParser::end_pause(const XmlTag& tag, GcLogBatch& out) {
  if (auto pause = pause_.finish(tag)) {
    pause->follows_restart = std::exchange(restarted_, false);
    pause->first_since_start = first_since_start_;
    pause->run = out.info.run;
    last_pause_id_ = LogCursor(tag["id"]).count();
    latest_ = LogStamp::end_of(*pause);
    out.pauses.push_back(*std::move(pause));
  } else {
    damaged_ = true;
  }
  forget_pause(out);
}

void OpenJ9XmlParser::forget_pause(GcLogBatch& out) {
  if (damaged_) ++out.losses.unreadable_records;
  pause_ = {};
  in_pause_ = false;
  first_since_start_ = false;
  damaged_ = false;
}

}  // namespace jvmpulse
