#include "exporter/config/nearest.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace jvmpulse {
namespace {

constexpr std::size_t kLongestComparedName = 100;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (character == to[column - 1] ? 0 : 1);
      diagonal = std::exchange(row[column], std::min({replaced, row[column] + 1, row[column - 1] + 1}));
    }
  }
  return row.back();
}

// "--pid" is near "--target.pid", too.
std::size_t distance_to_name(std::string_view typed, std::string_view name) {
  const std::string_view bare = typed.substr(std::min(typed.find_first_not_of('-'), typed.size()));
  return std::min(edit_distance(typed, name), 1 + edit_distance(bare, name.substr(name.rfind('.') + 1)));
}

}  // namespace

std::string nearest_name(std::string_view typed, std::span<const std::string> names) {
  typed = typed.substr(0, kLongestComparedName);
  const auto nearest = std::min_element(names.begin(), names.end(), [&](const auto& left, const auto& right) {
    return distance_to_name(typed, left) < distance_to_name(typed, right);
  });
  return nearest == names.end() ? "" : *nearest;
}

}  // namespace jvmpulse
