#pragma once

#include <memory>

#include "sources/jvm/gclog/locate/log_slot.h"
#include "sources/jvm/hsperfdata/counter_store.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"
#include "sources/jvm/hsperfdata/read_pace.h"
#include "sources/jvm/hsperfdata/repeater.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// The hsperfdata of one process. Once the file is found, a tick costs one read of its used part. While
// collections are frequent and no log tells of them, it is also read between ticks, so that each pause is
// known.
class PerfDataSource {
 public:
  explicit PerfDataSource(std::shared_ptr<const Process> process,
                          std::shared_ptr<const LogSlot> logs = nullptr,
                          OpenCounterStore open_in_memory = {});

  // Counters that the JVM shares in no file are taken from its memory, if that may be read.
  Result<JvmStats> read(ReadMemory memory = ReadMemory::kNo);

 private:
  struct Reader;

  std::shared_ptr<Reader> reader_;
  std::shared_ptr<const LogSlot> logs_;
  ReadPace pace_;
  Repeater between_ticks_;
};

}  // namespace jvmpulse
