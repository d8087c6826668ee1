#pragma once

#include <functional>

#include "sources/hotspot/heap/class_search.h"

namespace jvmpulse::hotspot {

// The JDK keeps its virtual threads in sets: one at the root, and one for each executor. This goes through
// them a little at a time. It keeps its place as indexes, since objects move between two steps.
class VirtualThreadSets {
 public:
  static constexpr std::string_view kThreadClass = "java/lang/VirtualThread";

  // Gets a few threads at a time. If it throws, it gets them again in the next step. An executor's may be
  // platform threads.
  using Visit = std::function<void(const std::vector<JavaObject>& threads)>;

  // What `classes` must search for.
  static bool needs_class(std::string_view name);
  VirtualThreadSets(JavaHeap& heap, ClassSearch& classes) : heap_(heap), classes_(classes) {}

  // Why there may be virtual threads that are in no set.
  std::optional<Problem> why_unlisted();

  // These two read about `budget` objects of the sets. True once they have come to their end; the next step
  // starts over. A thread's bin is random, so every `stride`th bin gives an even sample.
  bool step(std::size_t budget, const Visit& visit, std::size_t stride = 1);
  // Adds the sizes of the sets to `count`, without reading their threads.
  bool step_of_count(std::size_t budget, std::int64_t& count);
  void start_over();

 private:
  // False if the budget was spent before the map's end.
  using VisitMap = std::function<bool(const JavaObject& map)>;

  std::optional<JavaObject> map_of(const std::optional<JavaObject>& owner, Field set);
  void add_keys(Reference bin, std::vector<JavaObject>& keys);
  bool sweep_set(const JavaObject& map, const Visit& visit, std::size_t stride);
  bool sweep_executors(const JavaObject& registry, const VisitMap& visit);
  bool sweep_maps(std::size_t budget, const VisitMap& visit);

  JavaHeap& heap_;
  ClassSearch& classes_;
  std::size_t budget_ = 0;
  std::size_t spent_ = 0;
  bool has_swept_root_ = false;
  std::size_t registry_bin_ = 0;
  std::size_t executor_in_bin_ = 0;
  std::size_t bin_ = 0;
  std::size_t bins_passed_ = 0;  // in all sets
};

}  // namespace jvmpulse::hotspot
