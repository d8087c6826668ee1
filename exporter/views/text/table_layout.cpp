#include "exporter/views/text/table_layout.h"

#include <utf8proc.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "base/text.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kColumnGap = 2;
constexpr std::size_t kNarrowestCut = 12;

// The bytes and the columns of the longest start of `text` that fits.
std::pair<std::size_t, std::size_t> measure_start(std::string_view text, std::size_t room) {
  std::size_t bytes = 0;
  std::size_t columns = 0;
  while (bytes < text.size()) {
    utf8proc_int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + bytes),
                                         static_cast<utf8proc_ssize_t>(text.size() - bytes), &character);
    const auto wide = static_cast<std::size_t>(utf8proc_charwidth(character));
    if (length <= 0 || columns + wide > room) break;
    bytes += static_cast<std::size_t>(length);
    columns += wide;
  }
  return {bytes, columns};
}

// A column that is left out has the width 0.
std::vector<std::size_t> column_widths(const Table& table, std::size_t room) {
  std::vector<std::size_t> widths;
  for (const Column& column : table.columns) {
    std::size_t width = width_of(column.heading);
    for (const auto& row : table.rows) width = std::max(width, width_of(printable(row[widths.size()].text)));
    widths.push_back(width + kColumnGap);
  }
  const auto overflows = [&] { return std::reduce(widths.begin(), widths.end()) - kColumnGap > room; };
  for (std::size_t index = widths.size(); index-- > 0 && overflows();) {
    if (table.columns[index].is_minor) widths[index] = 0;
  }
  while (overflows()) {
    std::size_t* widest = nullptr;
    for (std::size_t index = 0; index < widths.size(); ++index) {
      const bool may_shrink = table.columns[index].kind != Column::kNumber && widths[index] > kNarrowestCut;
      if (may_shrink && (widest == nullptr || widths[index] > *widest)) widest = &widths[index];
    }
    if (widest == nullptr) break;
    --*widest;
  }
  return widths;
}

std::string padded_cell(std::string text, std::size_t width, Column::Kind kind) {
  if (width_of(text) > width) text = std::string(start_within(text, width - 1)) + '~';
  const std::string blanks(width - width_of(text), ' ');
  return (kind == Column::kNumber ? blanks + text : text + blanks) + std::string(kColumnGap, ' ');
}

}  // namespace

std::size_t width_of(std::string_view text) {
  return measure_start(text, std::numeric_limits<std::size_t>::max()).second;
}

std::string_view start_within(std::string_view text, std::size_t width) {
  return text.substr(0, measure_start(text, width).first);
}

std::vector<std::string> lay_out(const Table& table, std::optional<std::size_t> width) {
  const auto widths = column_widths(table, width.value_or(std::numeric_limits<std::size_t>::max()));
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (std::size_t index = 0; index < widths.size(); ++index) {
      if (widths[index] == 0) continue;
      const Column& column = table.columns[index];
      lines[line] += padded_cell(printable(line == 0 ? column.heading : table.rows[line - 1][index].text),
                                 widths[index] - kColumnGap, column.kind);
    }
    lines[line].erase(lines[line].find_last_not_of(' ') + 1);
  }
  return lines;
}

}  // namespace jvmpulse
