#include "sources/jvm/gclog/tail/log_names.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "sources/jvm/gclog/tail/rotation.h"

namespace jvmpulse {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
// OpenJ9 pads its numbers to this width. A longer one is a pid or a date.
constexpr std::size_t kRingDigits = 3;

struct Token {
  std::string_view text;
  std::string_view glob;
};

// Where one begins like another, the longer comes first.
constexpr auto kWildTokens = std::to_array<Token>({{"%seq", "[0-9][0-9][0-9]"},
                                                   {"#", "[#0-9]*"},
                                                   {"%tick", "*"},
                                                   {"%uid", "*"},
                                                   {"%home", "*"},
                                                   {"%hn", "*"},
                                                   {"%%", "%"}});

}  // namespace

LogNames LogNames::written_as(const std::string& name) {
  return {.live = name, .prefix = name + '.', .suffix = ""};
}

LogNames LogNames::of_hotspot_file(std::string_view name) {
  return written_as(std::string(Rotations({}).live_name_of(name)));
}

LogNames LogNames::of_openj9_file(const std::string& name, bool known_ring) {
  // Of several numbers that are three digits wide, one with a leading zero cannot be a pid.
  std::optional<std::size_t> ring_at;
  for (std::size_t start = name.find_first_of(kDecimalDigits); start != std::string::npos;) {
    const std::size_t end = std::min(name.find_first_not_of(kDecimalDigits, start), name.size());
    if (end - start == kRingDigits && (!ring_at || name[*ring_at] != '0')) ring_at = start;
    start = name.find_first_of(kDecimalDigits, end);
  }
  if (!ring_at || (!known_ring && name[*ring_at] != '0')) return written_as(name);
  return {.live = "", .prefix = name.substr(0, *ring_at), .suffix = name.substr(*ring_at + kRingDigits)};
}

bool LogNames::covers(const std::string& name) const {
  if (live.empty()) return number_of(name).has_value();
  const RotatedName parts = RotatedName::split(name);
  return name == live || (parts.live == live && !parts.is_compressed);
}

std::optional<int> LogNames::number_of(std::string_view name) const {
  if (!live.empty()) return name == live ? std::nullopt : RotatedName::split(name).number;
  if (name.size() != prefix.size() + kRingDigits + suffix.size()) return std::nullopt;
  if (!name.starts_with(prefix) || !name.ends_with(suffix) || name[prefix.size()] == '-') return std::nullopt;
  return parse_integer<int>(name.substr(prefix.size(), kRingDigits));
}

std::string glob_of_tokens(std::string_view name, std::string_view pid) {
  std::string glob;
  while (!name.empty()) {
    const auto* wild = std::find_if(kWildTokens.begin(), kWildTokens.end(),
                                    [&](const Token& token) { return name.starts_with(token.text); });
    Token next{name.substr(0, 1), name.substr(0, 1)};
    if (wild != kWildTokens.end()) {
      next = *wild;
    } else if (name.starts_with("%p")) {
      next = {name.starts_with("%pid") ? "%pid" : "%p", pid};
    } else if (name.starts_with('%')) {
      next = {name.substr(0, 2), "*"};
    }
    glob += next.glob;
    name.remove_prefix(next.text.size());
  }
  return glob;
}

bool names_log_file(const std::string& glob, const std::string& name) {
  const auto matches = [&](const std::string& text) { return ::fnmatch(glob.c_str(), text.c_str(), 0) == 0; };
  if (RotatedName::split(name).is_compressed) return false;
  return matches(name) || matches(LogNames::of_hotspot_file(name).live);
}

std::string stem_of_log(std::string_view name) {
  constexpr std::string_view kFiller = "0123456789-_.:*?";
  std::string stem;
  while (!name.empty()) {
    const std::string_view word = name.substr(0, name.find_first_of(kFiller));
    name.remove_prefix(word.size());
    const std::string_view filler = name.substr(0, name.find_first_not_of(kFiller));
    name.remove_prefix(filler.size());
    const auto digits = std::count_if(filler.begin(), filler.end(),
                                      [](char letter) { return letter >= '0' && letter <= '9'; });
    const bool varies = digits > 2 || filler.find_first_of("*?") != std::string_view::npos;
    const bool is_noise =
        word == "log" || word == "txt" || word == "xml" || word == "pid" || word.starts_with('%');
    if (!is_noise) stem.append(word).append(varies ? "-" : filler);
  }
  stem.erase(stem.find_last_not_of("-_.:") + 1);
  stem.erase(0, stem.find_first_not_of("-_.:"));
  return stem.empty() ? "gc" : printable(stem);
}

SplitPath split_path(const std::string& path) {
  const std::size_t name_at = path.rfind('/') + 1;
  return {path.substr(0, name_at), path.substr(name_at)};
}

}  // namespace jvmpulse
