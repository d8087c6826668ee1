#pragma once

#include <map>
#include <optional>

#include "sources/hotspot/heap/java_heap.h"

namespace jvmpulse::hotspot {

// Figures that the JDK's own classes keep in static fields.
class JdkStatics {
 public:
  using Time = std::chrono::nanoseconds;

  JdkStatics(MemoryReader& memory, const HotSpotJvm& jvm);

  Result<BufferPools> read_buffers(Time now);
  // Known after read_buffers().
  std::optional<double> processors() const { return processors_; }

 private:
  void find_new_classes();
  void search(Address first, Address last_seen, bool descend);
  // The mirror of a class, with its static fields as the object's. Empty until the class is initialised.
  std::optional<JavaObject> statics_of(std::string_view name);
  std::string_view vm_class() const;
  void read_constants();
  std::optional<BufferPool> read_pool(std::string_view name, Field used);
  BufferPools read_pools();

  MemoryReader& memory_;
  JavaHeap heap_;
  Address newest_at_ = 0;  // points to the class loaded last
  std::uint64_t next_ = 0;
  std::optional<std::uint64_t> subclasses_;  // JDK 8 has only the tree of subclasses
  std::uint64_t mirror_, state_, initialised_;
  bool mirror_is_handle_;

  Address newest_seen_ = 0;
  std::map<std::string_view, JavaClass> classes_;
  std::optional<double> processors_;
  std::optional<double> direct_limit_;
  Trail trail_;
  Result<BufferPools> last_;
  Time read_at_{};
};

}  // namespace jvmpulse::hotspot
