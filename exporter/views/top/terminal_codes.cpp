#include "exporter/views/top/terminal_codes.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "exporter/views/text/table_layout.h"

namespace jvmpulse {
namespace {

constexpr char kEscapeByte = '\033';
constexpr std::size_t kLongestKeySequence = 32;

std::string_view colour_code_of(Tone tone) {
  if (tone == Tone::kCalm) return ";32";
  if (tone == Tone::kWarning) return ";33";
  return tone == Tone::kAlarm ? ";31" : "";
}

Key key_of_byte(char byte) {
  switch (byte) {
    case 'k':
      return Key::kUp;
    case 'j':
      return Key::kDown;
    case ' ':
      return Key::kPageDown;
    case '\r':
    case '\n':
      return Key::kOpen;
    case '\b':
    case '\177':
    case kEscapeByte:
      return Key::kBack;
    case 's':
      return Key::kStacks;
    case 'q':
      return Key::kQuit;
    default:
      return Key::kNone;
  }
}

// `sequence` is what follows ESC [ or ESC O. Shift and Ctrl add parameters, as in "1;5A".
Key key_of_sequence(std::string_view sequence) {
  if (sequence == "5~" || sequence.starts_with("5;")) return Key::kPageUp;
  if (sequence == "6~" || sequence.starts_with("6;")) return Key::kPageDown;
  if (sequence.starts_with('[')) return Key::kNone;  // F1 to F5 of the Linux console
  switch (sequence.back()) {
    case 'A':
      return Key::kUp;
    case 'B':
      return Key::kDown;
    case 'C':
    case 'M':  // the keypad's Enter
      return Key::kOpen;
    case 'D':
      return Key::kBack;
    default:
      return Key::kNone;
  }
}

}  // namespace

std::vector<std::string> encode_rows(const Frame& frame, ScreenSize size, bool has_colours) {
  std::vector<std::string> rows;
  const auto add = [&](std::string_view text, Tone tone, bool is_inverted) {
    std::string shown(start_within(text, size.width));
    if (is_inverted) shown.append(size.width - width_of(shown), ' ');
    const bool is_bold = tone == Tone::kHeading || tone == Tone::kAlarm;
    rows.push_back(fmt::format("\033[{};1H\033[K\033[0{}{}{}m{}\033[m", rows.size() + 1, is_bold ? ";1" : "",
                               is_inverted ? ";7" : "", has_colours ? colour_code_of(tone) : "", shown));
  };
  if (size.height > 1) add(frame.header, Tone::kPlain, true);
  for (std::size_t line = 0; line + 2 < size.height; ++line) {
    const ScreenLine shown = line < frame.body.size() ? frame.body[line] : ScreenLine{};
    add(shown.text, shown.tone, frame.chosen_line == line);
  }
  add(frame.footer, Tone::kPlain, true);
  return rows;
}

std::optional<Key> take_key(std::string& input) {
  if (input.empty() || input == std::string_view(&kEscapeByte, 1)) return std::nullopt;
  if (input[0] != kEscapeByte || (input[1] != '[' && input[1] != 'O')) {
    const Key key = key_of_byte(input[0]);
    input.erase(0, 1);
    return key;
  }
  const std::string_view rest = std::string_view(input).substr(2);
  const auto is_parameter = [](char byte) { return byte >= ' ' && byte < '@'; };
  const auto last =
      std::find_if_not(rest.begin() + (rest.starts_with('[') ? 1 : 0), rest.end(), is_parameter);
  if (last == rest.end())
    return input.size() > kLongestKeySequence ? std::optional(take_unfinished_key(input)) : std::nullopt;
  const std::string_view sequence(rest.begin(), last + 1);
  const Key key = key_of_sequence(sequence);
  input.erase(0, 2 + sequence.size());
  return key;
}

Key take_unfinished_key(std::string& input) {
  return std::exchange(input, {}).size() == 1 ? Key::kBack : Key::kNone;
}

}  // namespace jvmpulse
