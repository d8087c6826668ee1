#include "base/format.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace jvmpulse {

std::string duration_text(std::optional<double> seconds) {
  if (!seconds) return std::string(kUnknownFigure);
  if (*seconds >= 7200) return fmt::format("{:.1f} h", *seconds / 3600);
  if (*seconds >= 600) return fmt::format("{:.1f} min", *seconds / 60);
  if (*seconds >= 1) return fmt::format("{:.2f} s", *seconds);
  return fmt::format("{:.{}f} ms", *seconds * 1000, *seconds < 0.001 ? 3 : 2);
}

std::string rough_duration_text(std::optional<double> seconds) {
  if (!seconds) return std::string(kUnknownFigure);
  if (*seconds >= 172800) return fmt::format("{:.0f} days", *seconds / 86400);
  if (*seconds >= 7200) return fmt::format("{:.0f} h", *seconds / 3600);
  if (*seconds >= 120) return fmt::format("{:.0f} min", *seconds / 60);
  return fmt::format("{:.0f} s", std::max(1.0, *seconds));
}

std::string bytes_text(std::optional<double> bytes) {
  if (!bytes) return std::string(kUnknownFigure);
  const double mebibytes = *bytes / 1024 / 1024;
  if (mebibytes >= 10240) return fmt::format("{:.1f} GiB", mebibytes / 1024);
  if (mebibytes < 1) return fmt::format("{:.0f} KiB", *bytes / 1024);
  return fmt::format("{:.{}f} MiB", mebibytes, mebibytes < 10 ? 1 : 0);
}

std::string cores_text(std::optional<double> cores) {
  if (!cores) return std::string(kUnknownFigure);
  return fmt::format("{:.{}f}", *cores, *cores >= 10 ? 1 : 2);
}

std::string percent_text(std::optional<double> ratio) {
  if (!ratio) return std::string(kUnknownFigure);
  return fmt::format("{:.{}f}%", *ratio * 100, *ratio > 0 && *ratio < 0.0995 ? 1 : 0);
}

std::string throughput_text(std::optional<double> ratio) {
  if (!ratio) return std::string(kUnknownFigure);
  return *ratio < 1 && *ratio > 0.9999 ? ">99.99%" : fmt::format("{:.2f}%", *ratio * 100);
}

std::string count_text(std::optional<double> count) {
  return count ? fmt::format("{:.0f}", *count) : std::string(kUnknownFigure);
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{:.0f} {}{}", std::round(count), noun, std::round(count) == 1 ? "" : "s");
}

std::string in_mebibytes(double bytes) { return fmt::format("{:.0f} MiB", std::ldexp(bytes, -20)); }

std::string share_in_mebibytes(double part, double whole) {
  return fmt::format("{:.0f} of {}", std::ldexp(part, -20), in_mebibytes(whole));
}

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

std::string date_text(double seconds) {
  constexpr double kYear10000 = 253402300800;
  if (seconds < 0 || seconds >= kYear10000) return std::string(kUnknownFigure);
  return fmt::format("{:%F %T}", fmt::gmtime(static_cast<std::time_t>(seconds)));
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!part.empty()) text.append(text.empty() ? "" : separator).append(part);
  }
  return text;
}

}  // namespace jvmpulse
