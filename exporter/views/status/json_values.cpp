#include "exporter/views/status/json_values.h"

#include <array>
#include <cmath>

namespace jvmpulse {

StatusJson json_figure(std::optional<double> value) {
  constexpr double kNegligible = 1e-12;
  constexpr double kLargestWhole = 1e18;
  if (!value || !std::isfinite(*value)) return nullptr;
  const double size = std::abs(*value);
  if (size > kLargestWhole) return *value;
  if (size >= 1000 || size < kNegligible || *value == std::round(*value)) return std::llround(*value);
  const double scale = std::pow(10, 3 - std::floor(std::log10(size)));
  return std::round(*value * scale) / scale;
}

StatusJson json_exact(std::optional<double> value) {
  if (!value || !std::isfinite(*value) || *value == std::round(*value)) return json_figure(value);
  return std::round(*value * 1e9) / 1e9;
}

StatusJson json_moment(double seconds) { return std::round(seconds * 1000) / 1000; }

StatusJson json_text(std::string_view text) { return text.empty() ? StatusJson() : StatusJson(text); }

StatusJson table_json(const Table& table) {
  const auto column_json = [](const Column& column) -> StatusJson {
    constexpr std::array kKinds = {"name", "words", "number"};
    return {{"heading", column.heading}, {"kind", kKinds.at(column.kind)}, {"minor", column.is_minor}};
  };
  const auto cell_json = [](const Cell& cell) {
    StatusJson json{{"text", cell.text}};
    if (cell.meter) json["meter"] = json_figure(cell.meter);
    if (cell.meter || cell.lit) json["lit"] = cell.lit.has_value();
    if (cell.lit) json["severity"] = name_of(*cell.lit);
    return json;
  };
  return {
      {"id", table.id},
      {"title", table.title},
      {"columns", json_array_of(table.columns, column_json)},
      {"rows", json_array_of(table.rows, [&](const auto& row) { return json_array_of(row, cell_json); })}};
}

std::string serialize_status(const StatusJson& json) {
  return fit_for_script(json.dump(-1, ' ', false, StatusJson::error_handler_t::replace));
}

std::string fit_for_script(std::string_view json) {
  std::string escaped;
  escaped.reserve(json.size());
  for (const char character : json) {
    if (character == '<') {
      escaped += "\\u003c";
    } else {
      escaped += character;
    }
  }
  return escaped;
}

}  // namespace jvmpulse
