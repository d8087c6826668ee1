#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "exporter/views/wording/shown_target.h"

namespace jvmpulse {

enum class Tone : std::uint8_t { kPlain, kHeading, kCalm, kWarning, kAlarm };

// Its text is printable.
struct ScreenLine {
  std::string text;
  Tone tone = Tone::kPlain;
};

// Without a width, nothing is cut or broken.
using ScreenWidth = std::optional<std::size_t>;

// Breaks those that are too long, and keeps their indentation.
std::vector<ScreenLine> wrapped(const std::vector<ScreenLine>& lines, ScreenWidth width);

// The headings, then a line for each target.
std::vector<ScreenLine> fleet_lines(const std::vector<ShownTarget>& targets, ScreenWidth width);
std::vector<ScreenLine> target_lines(const ShownTarget& target, ScreenWidth width);

}  // namespace jvmpulse
