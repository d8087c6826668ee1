#include "sources/jvm/gclog/lines/line_unwrapper.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "sources/jvm/gclog/lines/application_text.h"
#include "sources/jvm/gclog/lines/line_splitter.h"

namespace jvmpulse {

std::optional<LogLine> LineUnwrapper::unwrap(std::string_view file_line, bool keep_all) {
  WrappedPiece piece = take_off_wrapping(file_line);
  Unfinished& line = streams_[piece.from_stderr ? 1 : 0];
  if (!piece.date.empty() && (!piece.ends_line || !line.text.empty() || line.too_long)) {
    line.add(piece);
    if (!piece.ends_line) return std::nullopt;
    piece.text = close(line);
  }
  if (!keep_all && is_application_text(piece.text)) return std::nullopt;
  return decode(piece);
}

std::optional<LogLine> LineUnwrapper::take_unfinished() {
  for (Unfinished& line : streams_) {
    const bool is_json = line.is_json;
    if (auto whole = decode({.text = close(line), .is_json = is_json})) return whole;
  }
  return std::nullopt;
}

void LineUnwrapper::Unfinished::add(const WrappedPiece& piece) {
  is_json = piece.is_json;
  too_long |= text.size() + piece.text.size() > LineSplitter::kMaxLineBytes;
  if (too_long) return text.clear();
  text.append(piece.text);
}

std::string_view LineUnwrapper::close(Unfinished& line) {
  joined_ = std::exchange(line, {}).text;
  return joined_;
}

std::optional<LogLine> LineUnwrapper::decode(WrappedPiece whole) {
  if (whole.is_json && whole.text.find('\\') != std::string_view::npos) {
    decoded_.assign(1, '"').append(whole.text).push_back('"');
    auto string = nlohmann::json::parse(decoded_, nullptr, false);
    if (!string.is_string()) return std::nullopt;
    decoded_ = std::move(string.get_ref<std::string&>());
    whole.text = decoded_;
  }
  if (whole.text.ends_with('\r')) whole.text.remove_suffix(1);
  if (whole.text.empty()) return std::nullopt;
  return LogLine{whole.text, whole.date};
}

}  // namespace jvmpulse
