#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jvmpulse {

// In bytes.
struct MemoryUse {
  double used = 0;
  double committed = 0;
  std::optional<double> max;  // empty where it has no limit of its own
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

// What a HotSpot JVM publishes of itself in hsperfdata. What it does not publish is absent.
struct JvmStats {
  std::string version;  // such as "21.0.10"
  std::string_view gc;  // "g1", "parallel", "serial", "cms", "zgc", "shenandoah", "epsilon", or empty

  std::optional<MemoryUse> heap;
  std::vector<HeapPool> pools;  // none where the heap is undivided
  // The survivor space that stays empty between collections. It is part of the heap and of the survivor pool
  // here, but not in Java's own figures.
  MemoryUse spare_survivor;
  std::optional<MemoryUse> metaspace;
  std::optional<MemoryUse> class_space;  // a part of the metaspace
  std::vector<CollectionTotals> collections;

  std::optional<double> safepoints;
  std::optional<double> safepoint_seconds;
  std::optional<double> safepoint_sync_seconds;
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
