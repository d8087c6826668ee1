#include "exporter/config/values.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/text.h"

namespace jvmpulse {
namespace {

struct Quantity {
  double number;
  std::string unit;
};

[[noreturn]] void reject_as_not(const YamlValue& value, std::string_view expected) {
  constexpr std::size_t kLongestQuoted = 60;
  value.reject(fmt::format("expected {}, not '{}'", expected, value.text().substr(0, kLongestQuoted)));
}

std::optional<Quantity> read_quantity(const YamlValue& value) {
  static const RE2 kMayBeThousands(R"(^[1-9]\d{0,2},\d{3}(\D|$))");
  std::string text(trim(value.text()));
  if (RE2::PartialMatch(text, kMayBeThousands)) {
    value.reject("the comma may mark decimals or thousands; write a point, or no comma");
  }
  std::replace(text.begin(), text.end(), ',', '.');
  double number = 0;
  const auto [unit, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || !std::isfinite(number)) return std::nullopt;
  return Quantity{number, plain_spelling(trim(unit))};
}

std::optional<Nanos> read_time(const YamlValue& value, double least_seconds, double most_seconds) {
  const std::map<std::string, double> seconds_in{{"ms", 0.001}, {"s", 1},     {"m", 60},
                                                 {"h", 3600},   {"d", 86400}, {"w", 604800}};
  const auto read = read_quantity(value);
  if (!read || !seconds_in.contains(read->unit)) return std::nullopt;
  const std::chrono::duration<double> length(read->number * seconds_in.at(read->unit));
  if (length.count() >= least_seconds && length.count() <= most_seconds)
    return std::chrono::round<Nanos>(length);
  return std::nullopt;
}

}  // namespace

std::string plain_spelling(std::string_view word) {
  std::string plain(word);
  for (char& letter : plain) {
    letter = letter == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return plain;
}

std::size_t read_choice(const YamlValue& value, std::initializer_list<std::string_view> choices) {
  const auto* found = std::find(choices.begin(), choices.end(), plain_spelling(trim(value.text())));
  if (found == choices.end()) reject_as_not(value, fmt::format("one of {}", fmt::join(choices, ", ")));
  return static_cast<std::size_t>(found - choices.begin());
}

bool read_switch(const YamlValue& value) {
  return read_choice(value, {"true", "false", "yes", "no", "on", "off"}) % 2 == 0;
}

int read_integer(const YamlValue& value, int least, int most) {
  const auto number = parse_integer<int>(trim(value.text()));
  if (number && *number >= least && *number <= most) return *number;
  reject_as_not(value, fmt::format("a whole number from {} to {}", least, most));
}

double read_number(const YamlValue& value, double least, double most) {
  const auto read = read_quantity(value);
  if (read && read->unit.empty() && read->number >= least && read->number <= most) return read->number;
  reject_as_not(value, fmt::format("a number from {} to {}", least, most));
}

double read_cores(const YamlValue& value) {
  if (const auto read = read_quantity(value); read && (read->unit.empty() || read->unit == "m")) {
    const double cores = read->unit.empty() ? read->number : read->number / 1000;
    if (cores >= 0.001 && cores <= 65536) return cores;
  }
  reject_as_not(value, "cores from 0.001 to 65536, such as 1.5 or 1500m");
}

Nanos read_interval(const YamlValue& value) {
  if (const auto time = read_time(value, 0.01, 300)) return *time;
  reject_as_not(value, "a time from 10ms to 5m, with its unit (ms, s or m)");
}

Nanos read_window(const YamlValue& value) {
  if (const auto time = read_time(value, 10, 86400)) return *time;
  reject_as_not(value, "a time from 10s to 24h, with its unit (s, m or h)");
}

Nanos read_retention(const YamlValue& value) {
  if (const auto time = read_time(value, 10, 3650 * 86400.0)) return *time;
  reject_as_not(value, "a time from 10s to 3650d, with its unit (s, m, h, d or w)");
}

std::int64_t read_record_size(const YamlValue& value) {
  constexpr std::string_view kPrefixes = "kmgt";
  constexpr double kMostBytes = 0x1p40;
  if (const auto read = read_quantity(value)) {
    std::string_view unit = read->unit;
    if (unit.ends_with('b')) unit.remove_suffix(1);
    const bool is_binary = unit.size() == 2 && unit.back() == 'i';
    const std::size_t prefix =
        unit.size() == 1 || is_binary ? kPrefixes.find(unit.front()) : std::string_view::npos;
    const double power = unit.empty() ? 0 : static_cast<double>(prefix + 1);
    const double bytes = read->number * std::pow(is_binary ? 1024 : 1000, power);
    if ((unit.empty() || prefix != std::string_view::npos) && bytes >= RecordSettings::kLeastBytes &&
        bytes <= kMostBytes)
      return static_cast<std::int64_t>(bytes);
  }
  reject_as_not(value, "a size from 1MB to 1TiB, with its unit (MiB, GiB, MB or GB)");
}

std::string read_folder(const YamlValue& value) {
  std::string path = read_word(value);
  // No shell expands it after "--storage.path=", or in the file.
  if (path != "~" && !path.starts_with("~/")) return path;
  const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing sets one
  if (home == nullptr || *home != '/') value.reject("~ stands for HOME, which is not set");
  return home + path.substr(1);
}

int read_pid(const YamlValue& value) {
  constexpr int kLargestPid = 1 << 22;
  return read_integer(value, 1, kLargestPid);
}

std::string read_word(const YamlValue& value) {
  if (value.text().empty()) value.reject("needs a value");
  return value.text();
}

Pattern read_pattern(const YamlValue& value) {
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(256 << 10);
  auto pattern = std::make_shared<const RE2>(read_word(value), options);
  if (!pattern->ok()) value.reject("not a usable regular expression: " + pattern->error());
  return pattern;
}

}  // namespace jvmpulse
