#include "sources/linux/proc/cpu_split.h"

#include <algorithm>

namespace jvmpulse {

using std::chrono::nanoseconds;

void CpuSplit::learn(nanoseconds user, nanoseconds system) {
  const std::chrono::duration<double> growth = user + system - learned_.user - learned_.system;
  if (growth.count() > 0) recent_system_share_ = std::clamp((system - learned_.system) / growth, 0.0, 1.0);
  learned_ = {user, system};
}

CpuSplit::Modes CpuSplit::divide(nanoseconds total) {
  if (total <= given_.user + given_.system) return given_;
  const nanoseconds since = total - learned_.user - learned_.system;
  const nanoseconds system = learned_.system + duration_cast<nanoseconds>(since * recent_system_share_);
  given_.system = std::clamp(system, given_.system, total - given_.user);
  given_.user = total - given_.system;
  return given_;
}

}  // namespace jvmpulse
