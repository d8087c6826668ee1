#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "exporter/sampling/source.h"
#include "sources/hotspot/native/native_memory.h"
#include "sources/hotspot/trace/heap_trace_source.h"

namespace jvmpulse {

// No pointer in it is null.
struct TakenMemory {
  Result<std::shared_ptr<const NativeMemory>> resident;
  Result<std::shared_ptr<const HeapTrace>> trace;
};

// Splits one target's resident memory and traces its heap, on the slow lane, for a caller who waits: a
// command or a route.
class TargetMemoryReader {
 public:
  // For one call of take(). The trace may have to wait for that of another JVM.
  static constexpr Nanos kPatience = 2 * HeapTraceSource::kLongestTrace;

  // `is_unwanted` is asked ten times a second. When it holds, the work ends with the reason kNotRead.
  TargetMemoryReader(SourceTarget target, const Settings& settings, std::function<bool()> is_unwanted = {});

  TakenMemory take() const;
  // Ends early, with a problem, if the JVM does or the work is unwanted.
  std::optional<Problem> wait_until(Nanos time) const;

 private:
  template <typename Reading, typename ItsSource>
  Result<std::shared_ptr<const Reading>> run(Nanos deadline) const;
  std::optional<Problem> interruption() const;

  SourceTarget target_;
  bool reads_memory_;
  std::function<bool()> is_unwanted_;
};

}  // namespace jvmpulse
