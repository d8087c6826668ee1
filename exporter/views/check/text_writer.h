#pragma once

#include <cstddef>
#include <optional>
#include <ostream>
#include <string_view>

namespace jvmpulse {

// Of standard output; empty if that is no terminal.
std::optional<std::size_t> terminal_columns();

// Writes lines for a person. Text from outside cannot move the cursor or start a line of its own.
class TextWriter {
 public:
  // Without `columns` no line is broken, so that the output can be searched.
  TextWriter(std::ostream& out, std::optional<std::size_t> columns) : out_(out), columns_(columns) {}

  // Where `text` is too long it goes on under its own start. A word, such as a JVM flag, is never broken.
  void line(std::string_view lead, std::string_view text) const;
  void line(std::string_view text = "") const { line("", text); }

 private:
  std::ostream& out_;
  std::optional<std::size_t> columns_;
};

}  // namespace jvmpulse
