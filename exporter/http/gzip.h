#pragma once

#include <string>
#include <string_view>

namespace jvmpulse {

// Compresses for speed and a small working set rather than for size. Throws std::runtime_error.
std::string gzip(std::string_view text);

}  // namespace jvmpulse
