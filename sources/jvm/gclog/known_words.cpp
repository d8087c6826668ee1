#include "sources/jvm/gclog/known_words.h"

#include <algorithm>
#include <array>

#include "sources/jvm/gclog/lines/log_cursor.h"

namespace jvmpulse {
namespace {

constexpr auto kKnownCauses = std::to_array<std::string_view>(
    {// HotSpot, the commonest first.
     "G1 Evacuation Pause", "Allocation Failure", "G1 Humongous Allocation", "System.gc()", "Ergonomics",
     "GCLocker Initiated GC", "Metadata GC Threshold", "Metadata GC Clear Soft References",
     "G1 Compaction Pause", "G1 Periodic Collection", "G1 Preventive Collection", "CodeCache GC Threshold",
     "CodeCache GC Aggressive", "Diagnostic Command", "Heap Dump Initiated GC",
     "Heap Inspection Initiated GC", "JvmtiEnv ForceGarbageCollection", "Last ditch collection",
     "CMS Initial Mark", "CMS Final Remark", "CMS Concurrent Mark", "CMS Generation Full",
     "Tenured Generation Full", "Permanent Generation Full", "Old Generation Expanded On Last Scavenge",
     "Old Generation Too Full To Scavenge", "Update Allocation Context Stats", "Allocation Profiler",
     "Full GC for -Xshare:dump", "FullGCAlot", "ScavengeAlot", "WhiteBox Initiated Young GC",
     "WhiteBox Initiated Concurrent Mark", "WhiteBox Initiated Full GC",
     "WhiteBox Initiated Run to Breakpoint", "No GC", "System", "unknown GCCause",
     // ZGC and Shenandoah.
     "Allocation Rate", "Allocation Stall", "High Usage", "Proactive", "Timer", "Warmup",
     "Allocation Failure During Evacuation", "Humongous Allocation Failure", "Concurrent GC", "Stopping VM",
     "Upgrade To Full GC",
     // OpenJ9.
     "vm idle", "rasdump", "native out of memory", "explicit not aggressive", "complete concurrent",
     "prepare for checkpoint"});

}  // namespace

std::string_view known_cause(std::string_view text) {
  const auto* const found = std::ranges::find(kKnownCauses, text);
  return found == kKnownCauses.end() ? "" : *found;
}

std::string_view leading_java_version(std::string_view text) {
  constexpr int kMostParts = 5;
  LogCursor cursor(text);
  std::size_t length = 0;
  for (int part = 0; part < kMostParts; ++part) {
    if (!cursor.count()) break;
    const std::size_t end = text.size() - cursor.rest().size();
    if (end - length > (part == 0 ? 2 : 4)) return "";
    length = end;
    if (!cursor.skip(".") && !cursor.skip("_")) break;
  }
  return text.substr(0, length);
}

}  // namespace jvmpulse
