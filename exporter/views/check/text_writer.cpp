#include "exporter/views/check/text_writer.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <string>

#include "base/text.h"

namespace jvmpulse {

std::optional<std::size_t> terminal_columns() {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

void TextWriter::line(std::string_view lead, std::string_view text) const {
  const std::string clean = printable(text);
  const std::size_t room = columns_ > lead.size() ? *columns_ - lead.size() : std::string::npos;
  std::string_view rest = clean;
  out_ << lead;
  while (rest.size() > room) {
    std::size_t space = rest.rfind(' ', room);
    if (space == std::string_view::npos) space = rest.find(' ');
    if (space == std::string_view::npos) break;
    out_ << rest.substr(0, space) << '\n' << std::string(lead.size(), ' ');
    rest.remove_prefix(space + 1);
  }
  out_ << rest << '\n';
}

}  // namespace jvmpulse
