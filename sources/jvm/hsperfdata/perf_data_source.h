#pragma once

#include <memory>

#include "base/slow_lane.h"
#include "sources/jvm/gclog/locate/log_slot.h"
#include "sources/jvm/hsperfdata/counter_store.h"
#include "sources/jvm/hsperfdata/jvm_stats.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// The hsperfdata of one process. Once the file is found, a tick costs one read of its used part. While
// collections are frequent and no log reports them, a task of `tasks` also reads it between ticks, so that
// each pause is known.
class PerfDataSource {
 public:
  explicit PerfDataSource(std::shared_ptr<const Process> process,
                          std::shared_ptr<const LogSlot> logs = nullptr, OpenCounterStore open_in_memory = {},
                          std::shared_ptr<const TaskGroup> tasks = nullptr);

  // Counters that the JVM shares in no file are taken from its memory, if that may be read.
  Result<JvmStats> read(ReadMemory memory = ReadMemory::kNo);
  // Keeps the new pauses for the next read. Whether the JVM is stopped, or was for long, or has had a full
  // collection or a concurrent collector's cycle.
  bool probe();

 private:
  struct Reader;
  class ReadsBetweenTicks;

  // Once a beat, under the reader's lock.
  Result<JvmStats> take_beat();

  std::shared_ptr<Reader> reader_;
  std::shared_ptr<const LogSlot> logs_;
  std::shared_ptr<const TaskGroup> tasks_;
  TaskHandle between_ticks_;
  std::vector<CountedPause> probed_pauses_;
  bool is_probed_ = false;  // ever
  std::chrono::nanoseconds beat_at_{};
  bool was_readable_ = false;
  std::optional<double> safepoints_;
  std::optional<double> safepoint_seconds_;
  std::optional<double> heap_used_;
};

}  // namespace jvmpulse
