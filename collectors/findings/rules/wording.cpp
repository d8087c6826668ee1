#include "collectors/findings/rules/wording.h"

#include <fmt/format.h>

#include <cmath>

namespace jvmpulse {

std::string in_mebibytes(double bytes) { return fmt::format("{:.0f} MiB", std::ldexp(bytes, -20)); }

std::string time_span(double seconds) {
  constexpr double kMinute = 60;
  constexpr double kHour = 60 * kMinute;
  constexpr double kDay = 24 * kHour;
  if (seconds < 0.9995) return fmt::format("{:.0f} ms", 1000 * seconds);
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  if (seconds < 2 * kMinute) return fmt::format("{:.0f} s", seconds);
  if (seconds < 2 * kHour) return fmt::format("{:.0f} minutes", seconds / kMinute);
  if (seconds < 2 * kDay) return fmt::format("{:.0f} hours", seconds / kHour);
  return fmt::format("{:.0f} days", seconds / kDay);
}

std::string heap_flag(double bytes) { return fmt::format("-Xmx{:.0f}m", std::ceil(std::ldexp(bytes, -20))); }

std::string so_many(double count, const char* noun) {
  return fmt::format("{:.0f} {}{}", std::round(count), noun, std::round(count) == 1 ? "" : "s");
}

}  // namespace jvmpulse
