#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sources/hotspot/trace/estimates.h"
#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse::hotspot::trace {

// Gives each node of a trace its holder: the last field on its path that is a field of one object, or of a
// few, and not of each element of a pile. The application's fields go before a library's, and the JDK's
// hardly count. In `singletonObjects > shop.Bus.listeners > ArrayList > shop.Listener.state` there is one Bus
// and there are many Listeners, so it is `shop.Bus.listeners`. That name depends neither on the way to the
// Bus nor on the list's size.
class Holders {
 public:
  // Names are read from the JVM, so small branches go to their parent's holder unless they are `wanted`.
  Holders(ClassTable& classes, const PathTree& tree, const Estimates& estimates,
          const std::vector<Index>& wanted);

  // True once every node has its holder. The rest may be asked only then.
  bool assign_more();

  std::vector<HeapHolder> largest();
  // The holder that has most of `weights`, which are by node, with the path to its heaviest one.
  std::optional<HeapHolder> holder_of_most(const std::map<Index, double>& weights);

 private:
  // Where a node's holder begins, and what may take over from it.
  struct Holding {
    Index first;     // the node just below the holder's field
    Index heaviest;  // of the children with the same holder; 0 if there is none
    double bytes;    // of it and of those descendants
    CodeOrigin origin;
    std::uint8_t distance;  // from an application's field, in fields of libraries
    bool is_final;
    bool is_significant;
  };
  struct Field {
    std::string text;  // "static shop.Carts.open"
    CodeOrigin origin = CodeOrigin::kJdk;
    bool is_synthetic = false, is_in_collection = false;
  };

  const Field* field_of(Index edge);
  void assign(Index node);
  bool takes_over(const Holding& above, const Field& field, double owners) const;
  bool is_element(Index node) const;
  void add_up();

  std::string_view class_of(Index node) const { return classes_.names().text(tree_.name_of(node)); }
  CodeOrigin origin_of(Index node) const { return classes_.names().origin(tree_.name_of(node)); }
  bool is_shown(Index node) const;
  std::vector<Index> heaviest_from(Index node) const;
  std::vector<Index> way_to(Index node) const;
  Index elements_on(const std::vector<Index>& nodes) const;
  ClassUse use_of(Index node) const;
  std::string name_of(Index first);
  std::vector<std::string> path_along(const std::vector<Index>& nodes);
  HeapHolder describe(const std::vector<Index>& nodes);
  std::vector<HolderBranch> branches_of(Index elements);

  ClassTable& classes_;
  const PathTree& tree_;
  const Estimates& estimates_;
  ScratchArray<Holding> holdings_;
  Index assigned_ = 0;
  std::unordered_map<Index, std::optional<Field>> fields_;  // by edge
  // The objects and bytes of each class of elements, by a holder's first node and the class's name.
  std::unordered_map<std::uint64_t, std::pair<double, double>> own_objects_;
};

}  // namespace jvmpulse::hotspot::trace
