#pragma once

#include <memory>
#include <optional>

#include "base/result.h"
#include "engines/durations.h"
#include "model/target_identity.h"
#include "sources/hotspot/native/native_memory.h"
#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {

struct Figures;
class TargetMemoryReader;

// All that is known of one JVM's memory. A null reading counts as one that is yet to come.
struct MemoryReport {
  TargetIdentity target;
  Nanos now{};        // monotonic, as the readings' times are
  Nanos wall_time{};  // the same moment, since the Unix epoch
  Result<std::shared_ptr<const NativeMemory>> resident;
  Result<std::shared_ptr<const HeapTrace>> trace;
  // What growth is measured from; null where there is nothing to compare with.
  std::shared_ptr<const NativeMemory> earlier_resident;
  std::shared_ptr<const HeapTrace> earlier_trace;
};

// The latest readings among a tick's figures. It reads nothing.
MemoryReport memory_report_of(const TargetIdentity& target, const Figures& figures, Nanos now,
                              Nanos wall_time);

// Reads now, and again after `duration` if there is one. It fails only where nothing could be read.
Result<MemoryReport> take_memory_report(const TargetIdentity& target, const TargetMemoryReader& reader,
                                        std::optional<Nanos> duration);

}  // namespace jvmpulse
