#include "collectors/sources/gclog/openj9/openj9_xml_parser.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "collectors/sources/io/text.h"

namespace jvmpulse {
namespace {

void read_openj9_setting(std::string_view name, std::string_view value, GcLogInfo& info) {
  if (name == "gcPolicy") {
    constexpr std::size_t kMaxPolicyBytes = 32;
    info.collector = printable(value.substr(value.find(':') + 1, kMaxPolicyBytes));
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

void OpenJ9XmlParser::feed(std::string_view bytes, GcLogBatch& out) {
  lines_.feed(bytes, out.losses.overlong_lines, [&](std::string_view line) { read_line(line, out); });
}

void OpenJ9XmlParser::finish(GcLogBatch& out) {
  lines_.finish([&](std::string_view line) { read_line(line, out); });
  damaged_ = damaged_ || in_pause_;
  forget_pause(out);
  tags_.restart();
  tgc_.finish(out);
}

void OpenJ9XmlParser::read_line(std::string_view line, GcLogBatch& out) {
  if (OpenJ9TgcParser::recognizes(line)) return tgc_.read_line(line, out);
  if (!tags_.read_line(line, [&](const XmlTag& tag) { read_tag(tag, out); })) damaged_ = true;
}

void OpenJ9XmlParser::read_tag(const XmlTag& tag, GcLogBatch& out) {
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
    // Ids only grow in one JVM, also from file to file.
    const auto id = parse_integer<std::int64_t>(tag["id"]);
    pause->follows_restart = id && id <= last_id_;
    pause->first_since_start = first_since_start_;
    last_id_ = id;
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
