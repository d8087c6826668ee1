#pragma once

#include <cstdint>
#include <string_view>

namespace jvmpulse {

// In the order of nearness to the user's own code.
enum class CodeOrigin : std::uint8_t { kJdk, kLibrary, kApplication };

// By its package, as in "shop.Cart". What is neither the JDK's nor a known library's is the application's.
CodeOrigin origin_of_class(std::string_view name);

}  // namespace jvmpulse
