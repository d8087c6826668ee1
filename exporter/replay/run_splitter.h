#pragma once

#include <optional>

#include "sources/jvm/gclog/gc_log_batch.h"

namespace jvmpulse {

// Cuts a log where a JVM starts with another collector or heap size, since figures over both describe
// neither.
class RunSplitter {
 public:
  // If `batch` holds such a start, takes out what came before it and returns that. Call until there is none.
  std::optional<GcLogBatch> take_ended_run(GcLogBatch& batch);

 private:
  std::optional<GcLogInfo> current_;  // of the last JVM that had events
};

}  // namespace jvmpulse
