#include "sources/jvm/gclog/tail/rotation.h"

#include <algorithm>

#include "base/text.h"

namespace jvmpulse {
namespace {

// JDK 9 and later keep no more files. JDK 8 and logrotate have no limit.
constexpr int kUsualRingSize = 1000;
constexpr std::size_t kDigitsOfDay = std::string_view("20260101").size();
constexpr std::size_t kDigitsOfHour = std::string_view("2026010112").size();
constexpr std::string_view kKubeletStamp = ".00000000-000000";

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool take_ending(std::string_view& name, std::string_view ending) {
  if (name.size() <= ending.size() || !name.ends_with(ending)) return false;
  name.remove_suffix(ending.size());
  return true;
}

bool ends_in_kubelet_stamp(std::string_view name) {
  const auto fits = [](char shape, char letter) {
    return shape == '0' ? is_decimal_digit(letter) : shape == letter;
  };
  return name.size() > kKubeletStamp.size() &&
         std::equal(kKubeletStamp.rbegin(), kKubeletStamp.rend(), name.rbegin(), fits);
}

}  // namespace

RotatedName RotatedName::split(std::string_view name) {
  const bool is_compressed = take_ending(name, ".gz");
  RotatedName parts{.live = name, .number = {}, .date = {}, .is_compressed = is_compressed};
  const bool is_current = take_ending(name, ".current");
  const std::size_t mark =
      ends_in_kubelet_stamp(name) ? name.size() - kKubeletStamp.size() : name.find_last_not_of("0123456789");
  if (mark == std::string_view::npos || mark == 0 || name[mark - 1] == '/') return parts;
  const std::string_view added = name.substr(mark + 1);
  if (ends_in_kubelet_stamp(name) || (name[mark] == '-' && added.size() >= kDigitsOfDay)) {
    parts.date = added;
  } else if (name[mark] == '.') {
    parts.number = parse_integer<int>(added);
  }
  if (!parts.number && parts.date.empty()) return parts;
  parts.live = name.substr(0, mark);
  parts.is_current = is_current;
  return parts;
}

Rotations::Rotations(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const RotatedName parts = RotatedName::split(name);
    Family& family = families_[std::string(parts.live)];
    family.numbered += parts.number ? 1 : 0;
    family.has_current |= parts.is_current;
    families_[name].has_live = true;
  }
}

std::string_view Rotations::live_name_of(std::string_view name) const {
  const RotatedName parts = RotatedName::split(name);
  const Family family = family_of(parts.live);
  if (parts.is_compressed) name.remove_suffix(std::string_view(".gz").size());
  // What has a ring of its own, as gc.log.7 with gc.log.7.0, is no place in another.
  if (family_of(name).numbered > 0) return name;
  // A ring has no gaps, so it holds as many files as its numbers say.
  const bool is_rotated = parts.number ? parts.is_current || family.has_current ||
                                             *parts.number < std::max(kUsualRingSize, family.numbered + 1)
                                       : parts.date.size() <= kDigitsOfHour || family.has_live;
  return is_rotated ? parts.live : name;
}

Rotations::Family Rotations::family_of(std::string_view live) const {
  const auto found = families_.find(live);
  return found == families_.end() ? Family{} : found->second;
}

}  // namespace jvmpulse
