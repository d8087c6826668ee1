#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace jvmpulse {

struct HeapTrace;

// Sizes are in bytes.

// The newest trace that gave the reachable heap. It may be from before jvmpulse restarted.
struct TracedHeap {
  double bytes = 0;
  double age_seconds = 0;
  // Over the last few traces, and 0 while the heap is no higher than it was once seen to come down from.
  // Empty after the first.
  std::optional<double> bytes_per_second;
  double fastest_rise = 0;  // a second, since the trace before: of the whole, or of any one holder
};

// Reachable bytes that grow steadily.
struct TracedLeak {
  double bytes_per_second = 0;
  double window_seconds = 0;  // over which it was seen
};

struct GrowingHolder {
  std::string name;  // as in HeapHolder
  std::string path;  // for a sentence: `static shop.Carts.open > ConcurrentHashMap > byte[] (410,000 carts)`
  double bytes_per_second = 0;
  double share = 0;  // of the growth
};

// What traces of the heap have shown.
struct LeakFigures {
  std::shared_ptr<const HeapTrace> trace;  // the latest; null before the first
  // To compare it with: from the start of the leak, or else from a few traces ago. Null before the second.
  std::shared_ptr<const HeapTrace> earlier;
  // A few before the latest: oldest first, and the sparser the older.
  std::vector<std::shared_ptr<const HeapTrace>> past;

  std::optional<TracedHeap> traced;
  std::optional<TracedLeak> leak;
  std::vector<GrowingHolder> growing;  // in the leak, or else in the last few traces; fastest first
  std::string suspect;  // the name of the latest leak's holder, also once a full heap has ended its growth

  // Of the classes that have been added of late.
  bool loaders_pile_up = false;      // most belong to ever more loaders of one class, which something holds
  bool loaders_are_garbage = false;  // most belong to loaders that the JVM will free when it needs the room

  // A trace that a sign of growth called for is long in coming. Set by the collector that requests them.
  bool awaits_trace = false;
};

}  // namespace jvmpulse
