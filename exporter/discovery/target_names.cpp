#include "exporter/discovery/target_names.h"

#include <re2/re2.h>

#include <algorithm>

#include "collectors/sources/io/text.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kRememberedNames = 1024;
constexpr std::size_t kLongestName = 128;

}  // namespace

std::string name_from_main(std::string_view main) {
  // Without its version, a jar keeps its name through an upgrade.
  static const RE2 kFile(R"((?:.*/)?([^/]+?)(?:[-_]v?\d+\.\d[^/]*)?\.(?i:jar|war|java))");
  static const RE2 kClass(
      R"((?:.*/)?(?:[\pL\pN_$]+\.)*?((?:[\pL\pN_$]+\.)?(?:Main|MainKt|App|Application)|[\pL\pN_$]+))");
  std::string name;
  const std::string word = printable(main);
  if (!RE2::FullMatch(word, kFile, &name)) RE2::FullMatch(word, kClass, &name);
  return printable(name.substr(0, kLongestName));
}

std::string TargetNames::claim(const std::string& wanted, std::size_t fingerprint) {
  const auto former = find_released(wanted, fingerprint);
  std::string name = former != released_.end() ? former->name : wanted;
  for (int ordinal = 2; !taken_.insert(name).second; ++ordinal) name = wanted + '-' + std::to_string(ordinal);
  std::erase_if(released_, [&](const Released& released) { return released.name == name; });
  return name;
}

void TargetNames::release(const std::string& name, const std::string& wanted, std::size_t fingerprint) {
  taken_.erase(name);
  released_.push_front({name, wanted, fingerprint});
  if (released_.size() > kRememberedNames) released_.pop_back();
}

bool TargetNames::remembers(const std::string& wanted, std::size_t fingerprint) const {
  return find_released(wanted, fingerprint) != released_.end();
}

std::deque<TargetNames::Released>::const_iterator TargetNames::find_released(const std::string& wanted,
                                                                             std::size_t fingerprint) const {
  return std::find_if(released_.begin(), released_.end(), [&](const Released& released) {
    return released.fingerprint == fingerprint && released.wanted == wanted;
  });
}

}  // namespace jvmpulse
