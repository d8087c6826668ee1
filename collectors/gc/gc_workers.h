#pragma once

#include <algorithm>
#include <optional>

#include "model/figures.h"

namespace jvmpulse {

// The threads that work in a pause. Not every log names their number, and HotSpot varies it from pause to
// pause; its pool only grows.
inline std::optional<double> gc_workers(const Figures& figures) {
  return std::max(figures.pauses ? figures.pauses->workers : std::nullopt,
                  figures.threads ? figures.threads->gc_workers() : std::nullopt);
}

// How many of them can run at one time; 1 if they are unknown.
inline double parallel_gc_workers(const Figures& figures) {
  const double workers = gc_workers(figures).value_or(1);
  const auto cpus = figures.cpu_limits.usable_cpus;
  return std::max(1.0, cpus ? std::min<double>(workers, *cpus) : workers);
}

}  // namespace jvmpulse
