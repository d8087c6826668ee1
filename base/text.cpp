#include "base/text.h"

#include <utf8proc.h>

#include <algorithm>

namespace jvmpulse {
namespace {

bool is_blank(char character) {
  return character == ' ' || character == '\t' || character == '\n' || character == '\r';
}

bool is_cut_character(std::string_view rest) {
  const auto lead = static_cast<unsigned char>(rest.front());
  return static_cast<std::size_t>(utf8proc_utf8class[lead]) > rest.size() &&
         std::all_of(rest.begin() + 1, rest.end(), [](char byte) { return (byte & 0xC0) == 0x80; });
}

// Controls, line breaks, and the invisible marks that hide text or turn its direction. Joiners are part of
// words.
bool steers_the_display(utf8proc_int32_t character) {
  constexpr utf8proc_int32_t kNonJoiner = 0x200c;
  constexpr utf8proc_int32_t kJoiner = 0x200d;
  const utf8proc_category_t category = utf8proc_category(character);
  if (category == UTF8PROC_CATEGORY_CF) return character != kNonJoiner && character != kJoiner;
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view next_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

std::string_view next_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

std::optional<std::string_view> find_keyed_line(std::string_view text, std::string_view key) {
  while (!text.empty()) {
    std::string_view line = next_line(text);
    if (next_word(line) == key) return trim(line);
  }
  return std::nullopt;
}

std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty() && !is_cut_character(text)) {
    utf8proc_int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &character);
    const std::string_view bytes = text.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1);
    clean += length > 0 && !steers_the_display(character) ? bytes : "?";
    text.remove_prefix(bytes.size());
  }
  return clean;
}

}  // namespace jvmpulse
