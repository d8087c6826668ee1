#include "sources/jvm/gclog/unified/gc_ids.h"

namespace jvmpulse {

std::uint64_t GcIds::see(std::int64_t id) {
  std::erase(awaited_, id);
  if (highest_ && id <= *highest_) return 0;
  std::uint64_t missing = 0;
  if (is_jump(id)) {
    missing = static_cast<std::uint64_t>(id - *highest_ - 1);
  } else if (highest_) {
    for (std::int64_t skipped = *highest_ + 1; skipped < id; ++skipped) awaited_.push_back(skipped);
  }
  highest_ = id;
  return missing + std::erase_if(awaited_, [&](std::int64_t skipped) { return id - skipped > kIdsToWait; });
}

void GcIds::see_current(std::int64_t id) {
  if (!highest_ || *highest_ - id <= kIdsToWait) return;
  highest_ = id;
  awaited_.clear();
}

}  // namespace jvmpulse
