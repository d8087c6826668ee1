#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "sources/jvm/gclog/lines/log_line.h"
#include "sources/jvm/gclog/lines/wrapped_piece.h"

namespace jvmpulse {

/// Turns the lines of a file back into the lines that a process wrote. A container runtime splits long lines;
/// the pieces are joined for each stream. One that grows past the limit of a line is the application's, and
/// is dropped. What is returned is valid until the next call.
class LineUnwrapper {
 public:
  /// Empty until a line is whole, and for the application's text unless `keep_all`.
  std::optional<LogLine> unwrap(std::string_view file_line, bool keep_all);

  /// At the end of a log, call until empty: the lines whose last piece never came.
  std::optional<LogLine> take_unfinished();

 private:
  struct Unfinished {
    void add(const WrappedPiece& piece);

    std::string text;
    bool is_json = false;
    bool too_long = false;
  };

  std::string_view close(Unfinished& line);
  std::optional<LogLine> decode(WrappedPiece whole);

  std::array<Unfinished, 2> streams_;
  std::string joined_;
  std::string decoded_;
};

}  // namespace jvmpulse
