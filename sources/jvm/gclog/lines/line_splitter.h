#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace jvmpulse {

/// A log that was truncated under its writer starts with a hole, which reads as NULs.
inline std::string_view without_leading_nuls(std::string_view bytes) {
  bytes.remove_prefix(std::min(bytes.find_first_not_of('\0'), bytes.size()));
  return bytes;
}

/// Cuts a stream into lines, without their LF or CRLF. Only a line that spans two pieces is copied. A line
/// over the limit is counted and skipped at the cost of one search for its end.
class LineSplitter {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{64} * 1024;

  /// Calls `on_line(std::string_view)` for each line that `bytes` completes, and adds to `overlong_lines`.
  template <typename OnLine>
  void feed(std::string_view bytes, std::uint64_t& overlong_lines, OnLine&& on_line) {
    while (!bytes.empty()) {
      if (bytes.front() == '\0') bytes = after_hole(bytes);
      const std::size_t newline = bytes.find('\n');
      if (newline == std::string_view::npos) return keep(bytes, overlong_lines);
      const std::string_view line = bytes.substr(0, newline);
      bytes.remove_prefix(newline + 1);
      if (partial_.empty() && !skipping_ && line.size() <= kMaxLineBytes) {
        on_line(without_cr(line));
      } else {
        keep(line, overlong_lines);
        finish(on_line);
      }
    }
  }

  /// Hands over a last line that lacks its newline.
  template <typename OnLine>
  void finish(OnLine&& on_line) {
    if (!partial_.empty()) on_line(without_cr(partial_));
    partial_.clear();
    skipping_ = false;
  }

 private:
  static std::string_view without_cr(std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  std::string_view after_hole(std::string_view bytes) const {
    return partial_.empty() ? without_leading_nuls(bytes) : bytes;
  }

  void keep(std::string_view piece, std::uint64_t& overlong_lines) {
    if (skipping_) return;
    if (partial_.size() + piece.size() <= kMaxLineBytes) {
      partial_.append(piece);
      return;
    }
    ++overlong_lines;
    partial_.clear();
    skipping_ = true;
  }

  std::string partial_;
  bool skipping_ = false;
};

}  // namespace jvmpulse
