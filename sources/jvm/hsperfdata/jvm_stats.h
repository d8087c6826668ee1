#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/jvm/gc_kind.h"
#include "sources/jvm/gclog/gc_pause.h"

namespace jvmpulse {

// In bytes.
struct MemoryUse {
  double used = 0;  // NaN for a heap and its pools until the JVM first says
  double committed = 0;
  std::optional<double> max;  // empty where it has no limit of its own
  std::optional<double> initial;
};

struct HeapPool {
  std::string_view name;  // "eden", "survivor", "young" or "old"
  MemoryUse use;
};

// The pauses of one of the JVM's collectors.
struct CollectionTotals {
  // "young"; "full"; "concurrent", the pauses within a concurrent cycle; or "old", where CMS counts the last
  // two as one.
  std::string_view kind;
  double count = 0;
  double seconds = 0;
};

// Pauses as the counters tell them: one, or a group whose total alone is known.
struct CountedPause {
  GcPause pause;  // of a group: the total duration, and an end that is not before its last one's
  std::uint64_t count = 1;
  Seconds start_uptime{};   // of a group: not after its first one's
  bool is_history = false;  // it ended before the counters were first read
};

// What a HotSpot JVM publishes of itself in hsperfdata. What it does not publish is absent.
struct JvmStats {
  std::string version;  // such as "21.0.10"
  std::string vm_name;
  std::string vm_vendor;
  std::string vm_version;
  GcKind gc;

  std::optional<MemoryUse> heap;
  bool heap_use_lags = false;   // it is as of the last collection
  std::vector<HeapPool> pools;  // none where the heap is undivided
  // The survivor space that stays empty between collections. It is part of the heap and of the survivor pool
  // here, but not in Java's own figures.
  MemoryUse spare_survivor;
  std::optional<MemoryUse> metaspace;
  std::optional<MemoryUse> class_space;  // a part of the metaspace
  std::vector<CollectionTotals> collections;
  // Those that have ended since the previous reading, oldest first. Empty where the counters cannot tell.
  std::optional<std::vector<CountedPause>> pauses;
  std::optional<Seconds> in_pause_for;  // at least; while a collector's pause has begun and not ended
  std::string current_cause;            // of the collection that is under way, if any; untrusted text
  std::string last_cause;               // of the one before; empty while another is under way
  std::optional<Seconds> started_at;    // since the Unix epoch
  // When Shenandoah last worked, since the Unix epoch.
  std::optional<Seconds> cycle_ended_at;

  std::optional<double> safepoints;
  std::optional<double> safepoint_seconds;
  std::optional<double> safepoint_sync_seconds;
  std::optional<double> application_seconds;  // between safepoints, up to the start of the newest
  std::optional<double> threads;
  std::optional<double> daemon_threads;
  std::optional<double> peak_threads;
  std::optional<double> started_threads;
  std::optional<double> loaded_classes;
  std::optional<double> unloaded_classes;
  std::optional<double> compilations;
  std::optional<double> compilation_seconds;
};

}  // namespace jvmpulse
