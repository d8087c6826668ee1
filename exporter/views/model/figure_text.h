#pragma once

#include <cstdint>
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
std::string counted(std::uint64_t count, std::string_view noun);
// Seconds since the Unix epoch as "2026-12-25 20:52:42", in UTC.
std::string date_text(double seconds);
// Those that are not empty.
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

}  // namespace jvmpulse
