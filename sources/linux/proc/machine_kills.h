#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

#include "base/directory.h"

namespace jvmpulse {

// How many processes the kernel has killed for lack of memory, in any cgroup. Any container may read that.
class MachineKills {
 public:
  static std::optional<std::int64_t> read(const Directory& procfs);
  // The kernel adds up every CPU's figures for that file, so the targets of one tick share a reading.
  std::optional<std::int64_t> read_shared(const Directory& procfs, std::chrono::nanoseconds now);

 private:
  std::mutex mutex_;
  std::optional<std::chrono::nanoseconds> read_at_;
  std::optional<std::int64_t> count_;
};

}  // namespace jvmpulse
