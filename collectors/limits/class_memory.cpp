#include "collectors/limits/class_memory.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

double ClassMemory::estimate(const MemoryUse& use, double classes) {
  constexpr double kClassesForACost = 200;
  if (!newest_ || use.used != newest_->used) {
    // The limit is on committed memory, waste included. But what unloaded classes leave committed is free.
    const bool shrank = use.committed < std::exchange(committed_, use.committed);
    most_used_ = shrank ? use.used : std::max(most_used_, use.used);
    const Refresh refresh{
        .used = use.used, .taken = use.committed * use.used / most_used_, .classes = classes};
    const double added = baseline_ ? classes - baseline_->classes : -1;
    if (baseline_ && added >= kClassesForACost)
      bytes_per_class_ = std::max(0.0, (refresh.taken - baseline_->taken) / added);
    if (added < 0 || added >= kClassesForACost) baseline_ = refresh;
    newest_ = refresh;
  }
  is_behind_ = !bytes_per_class_ && classes > newest_->classes;
  return newest_->taken + bytes_per_class_.value_or(0) * std::max(0.0, classes - newest_->classes);
}

}  // namespace jvmpulse
