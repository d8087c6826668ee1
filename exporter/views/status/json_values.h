#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "exporter/views/wording/table.h"

namespace jvmpulse {

using StatusJson = nlohmann::ordered_json;

// Four significant digits, or the whole number if that has more; null if unknown or not finite.
StatusJson json_figure(std::optional<double> value);
// To nine decimals, which is more than any log has; null if unknown or not finite.
StatusJson json_exact(std::optional<double> value);
// To the millisecond.
StatusJson json_moment(double seconds);
// Null if empty.
StatusJson json_text(std::string_view text);

StatusJson table_json(const Table& table);

template <typename Items, typename Convert>
StatusJson json_array_of(const Items& items, Convert convert) {
  StatusJson array = StatusJson::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

// Valid UTF-8 whatever the strings hold, and without '<', so that it can stand inside a script element.
std::string serialize_status(const StatusJson& json);
// The same JSON without '<'.
std::string fit_for_script(std::string_view json);

}  // namespace jvmpulse
