#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "base/slow_lane.h"
#include "sources/hotspot/hotspot_handle.h"
#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {

// One JVM's latest trace of the heap. It costs nothing until one is requested. All sources with the same
// handle share their traces, so a route or a command makes a source of its own, and joins a trace that is
// under way. A trace is cancelled when the last source that requested it is gone.
class HeapTraceSource {
 public:
  // A trace gives up after this long. It may first have to wait for those of other JVMs.
  static constexpr std::chrono::seconds kLongestTrace{120};

  HeapTraceSource(std::shared_ptr<const Process> process, std::shared_ptr<HotSpotHandle> handle,
                  std::shared_ptr<TaskGroup> tasks);

  // Starts a trace on the slow lane, unless one is under way. Of the traces of several JVMs, those go first
  // that follow a growing heap.
  void request();
  // The same for a caller who waits, and so goes before them all.
  void request_now();
  // The trace that was requested, to wait for.
  const TaskHandle& task() const { return *task_; }
  // Null before the first. A trace that was cut short or disturbed gives a problem, never a smaller heap.
  Result<std::shared_ptr<const HeapTrace>> read();

 private:
  void request_at(std::chrono::nanoseconds turn);

  std::shared_ptr<const Process> process_;
  std::shared_ptr<HotSpotHandle> handle_;
  std::shared_ptr<TaskGroup> tasks_;
  std::shared_ptr<const TaskHandle> task_ = std::make_shared<TaskHandle>();
  std::optional<double> earlier_bytes_, latest_bytes_;  // of the last two traces that read() has seen
  std::optional<std::chrono::nanoseconds> latest_at_;
};

}  // namespace jvmpulse
