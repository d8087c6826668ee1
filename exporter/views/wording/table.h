#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/finding.h"

namespace jvmpulse {

struct Cell {
  Cell(std::string words = "", std::optional<double> share = std::nullopt,
       std::optional<Severity> severity = std::nullopt)
      : text(std::move(words)), meter(share), lit(severity) {}

  std::string text;
  std::optional<double> meter;  // how full to draw a bar beside the text
  std::optional<Severity> lit;  // of the worst finding that is about it
};

struct Column {
  enum Kind { kName, kWords, kNumber };  // a name comes from outside, and may be long

  std::string_view heading;
  Kind kind = kNumber;
  bool is_minor = false;  // left out first where room is short
};

// Figures already put into words, which a browser and a terminal lay out in their own ways.
struct Table {
  std::string_view id;
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

// Leaves out the columns in which no row has a known value.
Table without_unknown_columns(Table table);

}  // namespace jvmpulse
