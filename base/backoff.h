#pragma once

#include <algorithm>
#include <cstdint>

namespace jvmpulse {

// Spaces out a search that costs more than a tick should. It is due on each of the first ticks, while a JVM
// may be starting; later it waits a quarter of the ticks that have passed, and 60 at most.
class Backoff {
 public:
  // Call once a tick, for as long as the search has found nothing.
  bool due() {
    if (++ticks_ < next_) return false;
    next_ = ticks_ + std::min<std::int64_t>(ticks_ / 4, 60);
    return true;
  }

 private:
  std::int64_t ticks_ = 0;
  std::int64_t next_ = 0;
};

}  // namespace jvmpulse
