#pragma once

#include <string_view>
#include <vector>

namespace jvmpulse {

struct G1PausePart {
  std::string_view name;
  double seconds = 0;
};

// What G1's model expects of the next pause of one kind.
struct G1PredictedPause {
  std::string_view kind;  // "young" or "mixed"
  double seconds = 0;
  std::vector<G1PausePart> parts;
};

}  // namespace jvmpulse
