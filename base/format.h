#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Figures as text, rounded here and nowhere before. assets/common/format.js does the same for the charts.
namespace jvmpulse {

inline constexpr std::string_view kUnknownFigure = "-";

std::string duration_text(std::optional<double> seconds);
// For forecasts and ages, where decimals would claim too much.
std::string rough_duration_text(std::optional<double> seconds);
std::string bytes_text(std::optional<double> bytes);
std::string cores_text(std::optional<double> cores);
std::string percent_text(std::optional<double> ratio);
// To two decimals, and never 100% unless it is.
std::string throughput_text(std::optional<double> ratio);
std::string count_text(std::optional<double> count);
// "1 pause", "2 pauses".
std::string counted(double count, std::string_view noun);
std::string counted(std::integral auto count, std::string_view noun) {
  return counted(static_cast<double>(count), noun);
}

// In sentences, where quantities are compared with each other and with the JVM's options.
std::string in_mebibytes(double bytes);                     // "96 MiB"
std::string share_in_mebibytes(double part, double whole);  // "96 of 128 MiB"
std::string time_span(double seconds);                      // "263 ms", "4.2 s", "12 minutes"
std::string heap_flag(double bytes);                        // "-Xmx192m"

// Seconds since the Unix epoch as "2026-12-25 20:52:42", in UTC.
std::string date_text(double seconds);
// Those that are not empty.
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

}  // namespace jvmpulse
