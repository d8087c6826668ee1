#pragma once

#include <optional>
#include <vector>

#include "sources/hotspot/trace/scratch.h"
#include "sources/hotspot/vm_tables.h"

namespace jvmpulse::hotspot::trace {

struct LoadedClass {
  Address klass;
  Address mirror_slot;  // holds the reference to its java.lang.Class
  Index next;           // of the same loader, or kNoIndex
  bool is_array;
};

// HotSpot's ClassLoaderData. A hidden class, such as a lambda's, has one to itself.
struct Loader {
  Address slot;  // holds the reference to its java.lang.ClassLoader; 0 for the boot loader
  Index first_class;
  Index classes;  // without arrays
  Index name;     // of its class, once that is known; else kNoIndex
  bool is_hidden;
};

// All classes of a JVM, by loader. The list is read a piece at a time.
class LoadedClasses {
 public:
  static constexpr Index kMostClasses = 200'000;

  LoadedClasses(MemoryReader& memory, const VmTables& tables);

  // True once it is whole. Throws if unloading has torn a list; the next call then begins anew.
  bool read_more();

  // kNoIndex unless `klass` is listed.
  Index loader_of(Address klass) const { return loader_by_address_.find(klass); }
  const ScratchList<LoadedClass>& classes() const { return classes_; }
  const ScratchList<Loader>& loaders() const { return loaders_; }
  Loader& loader(Index index) { return loaders_[index]; }
  // JDK 8 does not say which loaders are those of hidden classes.
  bool knows_hidden() const { return lists_.has_value(); }

 private:
  struct Lists {
    std::uint64_t classes, next_class, is_hidden;
  };
  struct Tree {
    std::uint64_t subclass, sibling, loader, arrays, higher_dimension;
  };
  struct Pending {
    Address klass;
    Index loader;  // kNoIndex where the class itself names it
  };

  void begin();
  void read_loader();
  void read_class(Pending pending);
  Index add_loader(Address data, std::string_view bytes);

  MemoryReader& memory_;
  const VmTables& tables_;
  std::uint64_t layout_, mirror_, loader_object_, next_loader_, class_size_ = 0, loader_size_ = 0;
  bool mirror_is_handle_, loader_is_handle_;
  std::optional<Lists> lists_;
  std::optional<Tree> tree_;  // JDK 8 has only the tree of subclasses

  bool has_begun_ = false;
  Address next_data_ = 0;
  std::vector<Pending> pending_;
  ScratchList<LoadedClass> classes_{kMostClasses};
  ScratchList<Loader> loaders_{kMostClasses};
  IndexMap loader_by_address_{2 * kMostClasses};  // of a class, and on JDK 8 of a ClassLoaderData
};

}  // namespace jvmpulse::hotspot::trace
