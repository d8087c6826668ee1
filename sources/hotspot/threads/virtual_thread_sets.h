#pragma once

#include <functional>

#include "sources/hotspot/heap/class_search.h"

namespace jvmpulse::hotspot {

// The JDK keeps its virtual threads in sets: one at the root, and one for each executor. This goes through
// them a little at a time. It keeps its place as indexes, since objects move between two steps.
class VirtualThreadSets {
 public:
  static constexpr std::string_view kRootClass =
      "jdk/internal/vm/ThreadContainers$RootContainer$TrackingRootContainer";
  static constexpr std::string_view kRegistryClass = "jdk/internal/vm/ThreadContainers";

  // Gets a few threads at a time. If it throws, it gets them again in the next step.
  using Visit = std::function<void(const std::vector<JavaObject>& threads)>;

  VirtualThreadSets(JavaHeap& heap, ClassSearch& classes) : heap_(heap), classes_(classes) {}

  // Reads about `budget` objects of the sets. True once it has come to their end; the next step starts over.
  bool step(std::size_t budget, const Visit& visit);

 private:
  std::optional<JavaObject> table_of(const std::optional<JavaObject>& owner, Field set);
  void add_keys(Reference bin, std::vector<JavaObject>& keys);
  bool sweep_set(const std::optional<JavaObject>& table, const Visit& visit);
  bool sweep_executors(const JavaObject& registry, const Visit& visit);

  JavaHeap& heap_;
  ClassSearch& classes_;
  std::size_t budget_ = 0;
  std::size_t spent_ = 0;
  bool has_swept_root_ = false;
  std::size_t registry_bin_ = 0;
  std::size_t executor_in_bin_ = 0;
  std::size_t bin_ = 0;
};

}  // namespace jvmpulse::hotspot
