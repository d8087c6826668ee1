#pragma once

#include <span>
#include <string>
#include <string_view>

namespace jvmpulse {

// The one of `names` that the fewest edits turn `typed` into.
std::string nearest_name(std::string_view typed, std::span<const std::string> names);

}  // namespace jvmpulse
