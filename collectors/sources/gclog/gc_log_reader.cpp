#include "collectors/sources/gclog/gc_log_reader.h"

#include <array>
#include <utility>

#include "collectors/sources/gclog/legacy/legacy_parser.h"
#include "collectors/sources/gclog/lines/line_splitter.h"
#include "collectors/sources/gclog/openj9/openj9_tgc_parser.h"
#include "collectors/sources/gclog/openj9/openj9_xml_parser.h"
#include "collectors/sources/gclog/unified/unified_parser.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kShortestKnownLine = std::string_view("Using G1").size();

struct KnownFormat {
  GcLogFormat format;
  std::string_view vm;
  bool (*recognizes)(std::string_view line);
  std::unique_ptr<GcLogParser> (*make_parser)();
};

template <typename Parser>
constexpr KnownFormat known_format(GcLogFormat format, std::string_view vm) {
  return {format, vm, &Parser::recognizes,
          []() -> std::unique_ptr<GcLogParser> { return std::make_unique<Parser>(); }};
}

constexpr std::array kKnownFormats = {
    known_format<UnifiedParser>(GcLogFormat::kUnified, "hotspot"),
    known_format<LegacyParser>(GcLogFormat::kLegacy, "hotspot"),
    known_format<OpenJ9XmlParser>(GcLogFormat::kOpenJ9Xml, "openj9"),
    known_format<OpenJ9TgcParser>(GcLogFormat::kOpenJ9Tgc, "openj9"),
};

}  // namespace

void GcLogReader::feed(std::string_view bytes) {
  while (!parser_ && !bytes.empty()) {
    if (line_.empty()) bytes = without_leading_nuls(bytes);
    const std::size_t newline = bytes.find('\n');
    const std::size_t length = newline == std::string_view::npos ? bytes.size() : newline + 1;
    line_.append(bytes.substr(0, std::min(length, LineSplitter::kMaxLineBytes - line_.size())));
    bytes.remove_prefix(length);
    if (newline != std::string_view::npos) line_.size() < kShortestKnownLine ? line_.clear() : try_format();
  }
  if (parser_) parser_->feed(bytes, batch_);
}

void GcLogReader::settle() {
  if (parser_) parser_->settle(batch_);
}

void GcLogReader::finish() {
  if (!parser_) try_format();
  if (parser_) parser_->finish(batch_);
}

GcLogBatch GcLogReader::take() {
  GcLogBatch next;
  next.info = batch_.info;
  return std::exchange(batch_, std::move(next));
}

void GcLogReader::try_format() {
  const std::string whole = std::exchange(line_, {});
  if (whole.size() == LineSplitter::kMaxLineBytes) {
    ++batch_.losses.overlong_lines;
    return;
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string_view line = whole;
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  for (const KnownFormat& known : kKnownFormats) {
    if (!known.recognizes(line.substr(0, line.find_last_not_of("\r\n") + 1))) continue;
    batch_.info.format = known.format;
    batch_.info.vm = known.vm;
    parser_ = known.make_parser();
    parser_->feed(line, batch_);
    return;
  }
}

}  // namespace jvmpulse
