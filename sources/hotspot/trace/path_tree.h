#pragma once

#include <cstdint>

#include "sources/hotspot/trace/class_table.h"

namespace jvmpulse::hotspot::trace {

// Each is the index of a node, and of the one edge that leaves it. They are traced in this order.
enum Root : Index { kClassRoot, kThreadRoot, kJniRoot, kStackRoot, kConstantRoot, kRootCount };

// The objects of one class that were first reached by one path. Counts include weights, but for `visits`.
struct PathNode {
  // kStatics stands for a class's static fields, and kNative for the memory of the direct buffers above it.
  enum class Role : std::uint8_t { kRoot, kObjects, kStatics, kNative };

  std::uint64_t old_bytes, young_bytes;
  std::uint32_t old_objects, young_objects;
  std::uint32_t visits;
  Index edge;         // that leads here
  Index type;         // the first that was met
  Index transaction;  // the last one that has added to it
  std::uint8_t depth;
  Role role;
  bool is_soft;                                  // the path has a SoftReference's referent
  std::uint8_t loaders, big_arrays, link_tests;  // how many have been met here, up to a few
};

// The references in one field of a node's objects. Counts include weights.
struct PathEdge {
  // A key below these is a field's offset.
  static constexpr Index kElements = 0x100000, kUnnamed = 0x100001, kClassesOfLoader = 0x100002,
                         kNativeMemory = 0x100003;
  // Plus the edge that leads to a ThreadLocal, it is the key of that one's values.
  static constexpr Index kThreadLocal = 0x200000;

  bool is_field() const { return key < kElements; }
  // It lies on a cycle of the tree, as the `next` of a list or the `left` of a tree does.
  bool is_link() const { return cycle_head != kNoIndex; }
  // What its quota is for. A link's references come a level at a time, and a list's one at a time.
  std::uint32_t breadth() const { return is_link() ? pending : offered; }

  Index owner;
  Index key;
  Index cycle_head;  // the node to which its cycle returns
  std::uint32_t offered, pending, visited;
  std::uint32_t narrow;   // references that were followed while few others waited, as in a list
  std::uint32_t cut;      // references that were left when the budget ran out
  std::uint32_t scanned;  // pieces of arrays
  float lost;             // the share of what lies below it that could not be followed
  bool is_soft;
  bool is_sideways;  // it leads to neighbours in a list whose members are sampled by another way
};

// The paths from the roots, with the bytes at the end of each. There is no table of objects. A path that
// meets a class again returns to that class's node, so lists and trees of any size take a few nodes. A node's
// index is above its parent's.
class PathTree {
 public:
  static constexpr Index kMostNodes = 72'000;

  explicit PathTree(const ClassTable& classes);

  // Once the tree is full, these two stay with the node that they are given.
  Index edge_of(Index node, Index key) {
    const Index known = edge_by_key_.find(key_of(node, key));
    return known != kNoIndex ? known : add_edge(node, key);
  }
  Index node_of(Index edge, const ObjectType& type, PathNode::Role role = PathNode::Role::kObjects) {
    const std::uint64_t key = key_of(edge, type.name * 4 + static_cast<Index>(role));
    const Index known = node_by_class_.find(key);
    return known != kNoIndex ? known : add_node(key, edge, type, role);
  }

  PathNode& node(Index index) { return nodes_[index]; }
  const PathNode& node(Index index) const { return nodes_[index]; }
  PathEdge& edge(Index index) { return edges_[index]; }
  const PathEdge& edge(Index index) const { return edges_[index]; }
  Index node_count() const { return nodes_.size(); }
  Index edge_count() const { return edges_.size(); }
  // These two are not for a root.
  Index parent_of(Index node) const { return edges_[nodes_[node].edge].owner; }
  Index name_of(Index node) const { return classes_[nodes_[node].type].name; }
  // Whether its cycle has been gone round many times for each entry, unlike a bucket of a hash table.
  bool is_long(const PathEdge& edge) const;

 private:
  static constexpr Index kMostEdges = kMostNodes;

  Index add_edge(Index node, Index key);
  Index add_node(std::uint64_t key, Index edge, const ObjectType& type, PathNode::Role role);
  Index ancestor_of_class(Index edge, Index name) const;

  const ClassTable& classes_;
  ScratchList<PathNode> nodes_{kMostNodes};
  // Each node can still get its kUnnamed edge when the others are used up.
  ScratchList<PathEdge> edges_{kMostEdges + kMostNodes};
  IndexMap edge_by_key_{kMostEdges + kMostNodes};
  IndexMap node_by_class_{kMostNodes + kMostNodes / 2};
};

}  // namespace jvmpulse::hotspot::trace
