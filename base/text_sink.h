#pragma once

#include <functional>
#include <string_view>

namespace jvmpulse {

// Takes a text piece by piece.
using TextSink = std::function<void(std::string_view)>;
using TextMaker = std::function<void(const TextSink&)>;

}  // namespace jvmpulse
