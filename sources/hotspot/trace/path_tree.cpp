#include "sources/hotspot/trace/path_tree.h"

namespace jvmpulse::hotspot::trace {
namespace {

constexpr std::uint8_t kDeepestPath = 100;
// When only these are left, they are kept for paths that may end in a holder.
constexpr Index kReservedNodes = PathTree::kMostNodes / 4;
constexpr std::uint32_t kRoundsOfALongCycle = 8;

}  // namespace

PathTree::PathTree(const ClassTable& classes) : classes_(classes) {
  for (Index root = 0; root < kRootCount; ++root) {
    nodes_.add({.edge = kNoIndex, .type = kNoIndex, .role = PathNode::Role::kRoot});
    add_edge(root, PathEdge::kUnnamed);
  }
}

Index PathTree::add_edge(Index node, Index key) {
  if (edges_.size() >= kMostEdges && key != PathEdge::kUnnamed) return edge_of(node, PathEdge::kUnnamed);
  const PathNode& owner = nodes_[node];
  const bool is_referent = owner.role == PathNode::Role::kObjects &&
                           classes_[owner.type].kind == ObjectType::Kind::kSoftReference &&
                           key == classes_[owner.type].fields[0];
  const Index edge = edges_.add(
      {.owner = node, .key = key, .cycle_head = kNoIndex, .is_soft = owner.is_soft || is_referent});
  edge_by_key_.add(key_of(node, key), edge);
  return edge;
}

// A class of the JDK is looked for only up to the nearest other class. Else a bean's map would count with
// Spring's map of beans.
Index PathTree::ancestor_of_class(Index edge, Index name) const {
  const ClassNames& names = classes_.names();
  for (Index node = edges_[edge].owner; nodes_[node].role == PathNode::Role::kObjects;
       node = parent_of(node)) {
    if (nodes_[node].is_soft != edges_[edge].is_soft) break;
    if (name_of(node) == name) return node;
    if (names.origin(name) == CodeOrigin::kJdk && names.origin(name_of(node)) != CodeOrigin::kJdk) break;
  }
  return kNoIndex;
}

Index PathTree::add_node(std::uint64_t key, Index edge, const ObjectType& type, PathNode::Role role) {
  const Index owner = edges_[edge].owner;
  Index node = role == PathNode::Role::kObjects ? ancestor_of_class(edge, type.name) : kNoIndex;
  if (node == kNoIndex) {
    const bool is_slight =
        type.kind == ObjectType::Kind::kValueArray && edges_[edge].visited < 16 && edges_[edge].offered < 16;
    const bool has_room = nodes_.room() > (is_slight ? kReservedNodes : 0) && node_by_class_.room() > 0;
    if (has_room && nodes_[owner].depth < kDeepestPath) {
      node = nodes_.add({.edge = edge,
                         .type = classes_.index_of(type),
                         .depth = static_cast<std::uint8_t>(nodes_[owner].depth + 1),
                         .role = role,
                         .is_soft = edges_[edge].is_soft});
      node_by_class_.add(key, node);
      return node;
    }
    if (type.kind == ObjectType::Kind::kValueArray || role != PathNode::Role::kObjects) return owner;
    node = owner;
  }
  edges_[edge].cycle_head = node;
  for (Index between = owner; between != node; between = parent_of(between)) {
    PathEdge& step = edges_[nodes_[between].edge];
    if (!step.is_link()) step.cycle_head = node;
  }
  if (node_by_class_.room() > 0) node_by_class_.add(key, node);
  return node;
}

bool PathTree::is_long(const PathEdge& edge) const {
  if (!edge.is_link() || edge.cycle_head < kRootCount) return false;
  return edge.visited / kRoundsOfALongCycle > edges_[nodes_[edge.cycle_head].edge].visited;
}

}  // namespace jvmpulse::hotspot::trace
