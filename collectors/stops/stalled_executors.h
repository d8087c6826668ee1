#pragma once

#include <map>
#include <optional>

#include "engines/durations.h"
#include "model/hotspot_figures.h"
#include "model/stop_figures.h"
#include "model/thread_figures.h"

namespace jvmpulse {

// Finds a full executor that makes no progress, whether or not its tasks come from sockets. A worker that
// finishes a task uses some CPU time, so a pool that has used none has finished none.
class StalledExecutors {
 public:
  // The one that has been stalled longest.
  std::optional<StalledExecutor> update(const PoolLoadFigures& load, const ThreadFigures& threads, Nanos now);

 private:
  struct Standstill {
    Nanos since{};
    double cpu_seconds = 0;
    int queued = 0;  // then
  };

  std::map<PoolId, Standstill> standstills_;
};

}  // namespace jvmpulse
