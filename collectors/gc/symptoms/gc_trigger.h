#pragma once

#include <string_view>

#include "model/gc_symptoms.h"
#include "sources/jvm/gc_kind.h"

namespace jvmpulse {

constexpr GcTrigger trigger_of(std::string_view cause, GcKind collector) {
  if (cause == "System.gc()") return GcTrigger::kExplicit;
  if (cause.starts_with("Metadata GC") || cause == "Last ditch collection") return GcTrigger::kMetaspace;
  if (cause == "G1 Humongous Allocation") return GcTrigger::kHumongous;
  if (cause == "GCLocker Initiated GC") return GcTrigger::kGcLocker;
  if (cause == "Diagnostic Command" || cause.starts_with("Heap Inspection") ||
      cause.starts_with("Heap Dump") || cause.starts_with("JvmtiEnv")) {
    return GcTrigger::kTool;
  }
  const bool stalled =
      cause == "Allocation Stall" || (collector.is_concurrent() && cause.starts_with("Allocation Fail"));
  return stalled ? GcTrigger::kStall : GcTrigger::kOrdinary;
}

}  // namespace jvmpulse
