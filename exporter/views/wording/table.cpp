#include "exporter/views/wording/table.h"

#include <algorithm>

#include "base/format.h"

namespace jvmpulse {

Table without_unknown_columns(Table table) {
  for (auto column = std::ssize(table.columns) - 1; column > 0; --column) {
    const auto is_known = [&](const std::vector<Cell>& row) {
      const std::string& text = row[static_cast<std::size_t>(column)].text;
      return !text.empty() && text != kUnknownFigure;
    };
    if (std::any_of(table.rows.begin(), table.rows.end(), is_known)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

}  // namespace jvmpulse
