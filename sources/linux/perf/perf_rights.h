#pragma once

#include <cstddef>
#include <optional>

#include "base/directory.h"

namespace jvmpulse {

// What decides whether the kernel lets jvmpulse sample another process's threads.
struct PerfRights {
  static PerfRights read(const Directory& procfs);

  // Names each right that is missing, given the errno of perf_event_open.
  Problem explain(int error) const;

  std::optional<int> paranoid;  // kernel.perf_event_paranoid; a kernel without perf events has none
  bool has_perfmon = false;
  bool has_sys_admin = false;
  bool has_seccomp_filter = false;
  std::optional<std::size_t> lockable;  // bytes of rings; empty if there is no limit
};

}  // namespace jvmpulse
