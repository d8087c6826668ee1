#include "exporter/views/status/json_values.h"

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

StatusJson json_moment(double seconds) { return std::round(seconds * 1000) / 1000; }

StatusJson json_text(std::string_view text) { return text.empty() ? StatusJson() : StatusJson(text); }

std::string serialize_status(const StatusJson& json) {
  const std::string plain = json.dump(-1, ' ', false, StatusJson::error_handler_t::replace);
  std::string escaped;
  escaped.reserve(plain.size());
  for (const char character : plain) {
    if (character == '<') {
      escaped += "\\u003c";
    } else {
      escaped += character;
    }
  }
  return escaped;
}

}  // namespace jvmpulse
