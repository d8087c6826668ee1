#pragma once

#include <string>
#include <string_view>

namespace jvmpulse {

// Something that slows a target now, or will. The texts are plain, and may quote a pool's name.
struct Finding {
  std::string_view name;   // the value of the `finding` label
  std::string_view title;  // one line, without a full stop
  std::string evidence;    // a sentence or two with the measured numbers
  std::string remedy;      // one thing to do
};

}  // namespace jvmpulse
