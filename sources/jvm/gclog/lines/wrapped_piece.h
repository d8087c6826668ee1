#pragma once

#include <string_view>

namespace jvmpulse {

/// What one line of a file holds of a process's output.
struct WrappedPiece {
  std::string_view text;
  std::string_view date;
  bool from_stderr = false;
  bool ends_line = true;
  bool is_json = false;  ///< `text` is the inside of a JSON string.
};

/// Takes off the wrapping of CRI, Docker's json-file, `kubectl logs --timestamps` or syslog. Any other line
/// is its own text.
WrappedPiece take_off_wrapping(std::string_view line);

}  // namespace jvmpulse
