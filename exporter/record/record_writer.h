#pragma once

#include <memory>

#include "base/slow_lane.h"
#include "exporter/record/record_queue.h"
#include "exporter/record/record_settings.h"

namespace jvmpulse {

// Takes the queue's rows to the disk, on the slow lane. After a failure it tries again, ever less often.
class RecordWriter {
 public:
  // Waits for the record to open, but no longer than RecordQueue::kPatience.
  RecordWriter(const RecordSettings& settings, TaskGroup tasks, std::shared_ptr<RecordQueue> queue);

  // Once a tick; it never waits. `time` is what ages are measured from, in seconds since the Unix epoch.
  void write_if_due(double time);
  // Writes what is left, closes the record, and waits for that up to `deadline`. False if rows are lost.
  bool finish(Nanos deadline);

 private:
  class Disk;
  class Steps;
  enum class Goal { kOpen, kWrite, kClose };

  void start(Goal goal);

  TaskGroup tasks_;
  std::shared_ptr<RecordQueue> queue_;
  std::shared_ptr<Disk> disk_;
  TaskHandle task_;
};

}  // namespace jvmpulse
