#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace jvmpulse {

using StatusJson = nlohmann::ordered_json;

// Four significant digits, or the whole number if that has more; null if unknown or not finite.
StatusJson json_figure(std::optional<double> value);
// To the millisecond.
StatusJson json_moment(double seconds);
// Null if empty.
StatusJson json_text(std::string_view text);

// Valid UTF-8 whatever the strings hold, and without '<', so that it can stand inside a script element.
std::string serialize_status(const StatusJson& json);

}  // namespace jvmpulse
