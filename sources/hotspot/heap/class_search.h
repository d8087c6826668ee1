#pragma once

#include <deque>
#include <map>

#include "sources/hotspot/heap/java_heap.h"

namespace jvmpulse::hotspot {

// Finds classes by name as they are loaded, and reads their static fields. New classes come first in the
// JVM's lists, so each is looked at once.
class ClassSearch {
 public:
  enum class Loaders { kBoot, kAll };
  // A name has slashes, as the JVM spells it.
  using IsWanted = bool (*)(std::string_view name);

  ClassSearch(MemoryReader& memory, const HotSpotJvm& jvm, JavaHeap& heap, Loaders loaders,
              IsWanted is_wanted);

  // Goes on with a search that is under way, or else begins one. False while classes are left for the next
  // call.
  bool search();

  // With the places of their static fields, by address.
  const std::map<Address, std::shared_ptr<const JavaClass>>& found() const { return found_; }
  // Null if it is not loaded.
  std::shared_ptr<const JavaClass> find(std::string_view name) const;
  // The mirror of a class, with its static fields as the object's. Empty until the class is initialised.
  std::optional<JavaObject> statics_of(const std::shared_ptr<const JavaClass>& type);
  std::optional<JavaObject> statics_of(std::string_view name) { return statics_of(find(name)); }

 private:
  // A stretch of one list of classes.
  struct Stretch {
    Address next = 0;
    Address end = 0;
    std::size_t searched = 0;
  };

  std::map<Address, Address> newest_of_each_list() const;
  void begin();
  void step(Stretch& stretch);

  MemoryReader& memory_;
  const VmTables& tables_;
  JavaHeap& heap_;
  Loaders loaders_;
  IsWanted is_wanted_;
  std::uint64_t name_, mirror_, state_, initialised_;
  bool mirror_is_handle_;
  Address boot_list_ = 0;  // points to the class loaded last
  std::uint64_t next_ = 0;
  std::optional<std::uint64_t> subclasses_;  // JDK 8 has only the tree of subclasses, for all loaders

  std::map<Address, Address> newest_seen_;  // by list
  std::deque<Stretch> pending_;
  std::map<Address, std::shared_ptr<const JavaClass>> found_;
};

}  // namespace jvmpulse::hotspot
