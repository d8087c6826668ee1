#include "sources/hotspot/trace/holders.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace jvmpulse::hotspot::trace {
namespace {

constexpr double kSmallestHolder = 16 << 10, kSmallestHolderShare = 1e-5;
constexpr int kFieldsNamedInAPiece = 16;
// So many objects of one class are still not a pile, where no field of the application's is above them.
constexpr double kFewOwners = 8.5, kOneOwner = 1.5;
// As from a field through Caffeine's wrapper and its cache to the map.
constexpr std::uint8_t kNearDistance = 3;

// Where the JDK keeps what applications hand it, with no field of theirs on the way.
constexpr auto kJdkHolders = std::to_array<std::string_view>(
    {"java.util.concurrent.ThreadPoolExecutor.workQueue", "java.util.concurrent.ForkJoinPool.queues",
     "java.util.concurrent.ForkJoinPool.workQueues", "java.util.TimerThread.queue", "java.util.Timer.queue",
     "java.lang.Thread.threadLocals", "java.lang.Thread.inheritableThreadLocals"});

bool is_collection(std::string_view name) {
  constexpr std::array<std::string_view, 6> kEnds{"Map", "List", "Set", "Queue", "Deque", "Multimap"};
  const std::string_view outer = name.substr(0, name.find('$'));
  return std::ranges::any_of(kEnds, [&](std::string_view end) { return outer.ends_with(end); });
}

}  // namespace

Holders::Holders(ClassTable& classes, const PathTree& tree, const Estimates& estimates,
                 const std::vector<Index>& wanted)
    : classes_(classes), tree_(tree), estimates_(estimates), holdings_(tree.node_count()) {
  const double smallest = std::max(kSmallestHolder, kSmallestHolderShare * estimates.bytes());
  for (const Index node : wanted) holdings_[node].is_significant = true;
  for (Index node = tree.node_count() - 1; node >= kRootCount; --node) {
    if (estimates[node].with_descendants >= smallest) holdings_[node].is_significant = true;
    if (holdings_[node].is_significant) holdings_[tree.parent_of(node)].is_significant = true;
  }
}

// Null unless the edge is a field with a name.
const Holders::Field* Holders::field_of(Index edge_index) {
  const PathEdge& edge = tree_.edge(edge_index);
  if (edge.key >= PathEdge::kThreadLocal) return field_of(edge.key - PathEdge::kThreadLocal);
  if (!edge.is_field() || edge.owner < kRootCount) return nullptr;
  const auto [known, is_new] = fields_.try_emplace(edge_index);
  const PathNode& owner = tree_.node(edge.owner);
  const bool is_static = owner.role == PathNode::Role::kStatics;
  if (const auto name =
          is_new ? classes_.field_at(classes_[owner.type], edge.key, is_static) : std::nullopt) {
    known->second = Field{.text = (is_static ? "static " : "") + name->declared_by + '.' + name->name,
                          .origin = origin_of_class(name->declared_by),
                          .is_synthetic = contains(name->name, "$"),
                          .is_in_collection = is_collection(name->declared_by)};
  }
  return known->second ? &*known->second : nullptr;
}

bool Holders::takes_over(const Holding& above, const Field& field, double owners) const {
  if (above.is_final) return false;
  const bool is_below_application = above.origin == CodeOrigin::kApplication;
  const bool is_near = is_below_application && above.distance < kNearDistance;
  if (field.origin == CodeOrigin::kJdk)
    return !is_near && std::ranges::count(kJdkHolders, field.text) > 0 &&
           (!is_below_application || owners < kOneOwner);
  if (owners > (is_below_application ? kOneOwner : kFewOwners)) return false;
  if (field.origin == CodeOrigin::kApplication)
    return !is_below_application || !(field.is_synthetic || field.is_in_collection);
  return !is_near && (above.origin == CodeOrigin::kJdk || !(field.is_synthetic || field.is_in_collection));
}

void Holders::assign(Index node) {
  Holding& holding = holdings_[node];
  const bool is_significant = holding.is_significant;
  const auto begin_here = [&](CodeOrigin origin, bool is_final) {
    holding = {.first = node, .origin = origin, .is_final = is_final, .is_significant = is_significant};
  };
  if (node < kRootCount) return begin_here(CodeOrigin::kJdk, false);
  const PathEdge& edge = tree_.edge(tree_.node(node).edge);
  const Holding& above = holdings_[edge.owner];
  holding = above;
  holding.is_significant = is_significant;
  if (!is_significant) return;
  // Threads and variables of different classes may be different holders.
  if (edge.owner == kThreadRoot || edge.owner == kStackRoot || edge.owner == kJniRoot)
    return begin_here(CodeOrigin::kJdk, false);
  if (edge.owner < kRootCount) return;

  const PathNode& owner = tree_.node(edge.owner);
  const Field* field = field_of(tree_.node(node).edge);
  if (edge.key == PathEdge::kClassesOfLoader) {
    holding.is_final = true;
  } else if (field != nullptr && edge.key >= PathEdge::kThreadLocal) {
    begin_here(field->origin, field->origin == CodeOrigin::kApplication);
  } else if (field != nullptr && (owner.role == PathNode::Role::kStatics
                                      ? tree_.parent_of(edge.owner) == kClassRoot
                                      : takes_over(above, *field, estimates_[edge.owner].objects))) {
    begin_here(field->origin, false);
  } else if (edge.is_soft && !owner.is_soft) {
    begin_here(above.origin, above.is_final);
  } else if (classes_.names().is_inside_collection(tree_.name_of(edge.owner)) && edge.is_field()) {
    holding.distance = kNearDistance;
  } else if (field != nullptr && field->origin == CodeOrigin::kLibrary && holding.distance < kNearDistance) {
    ++holding.distance;
  }
}

bool Holders::assign_more() {
  for (const std::size_t most = fields_.size() + kFieldsNamedInAPiece; assigned_ < tree_.node_count();
       ++assigned_) {
    if (fields_.size() >= most) return false;
    assign(assigned_);
  }
  add_up();
  return true;
}

// Of a class outside the JDK, or straight in a collection.
bool Holders::is_element(Index node) const {
  if (tree_.node(node).role != PathNode::Role::kObjects) return false;
  const Index parent = tree_.parent_of(node);
  return origin_of(node) != CodeOrigin::kJdk ||
         (parent >= kRootCount && classes_.names().is_inside_collection(tree_.name_of(parent)));
}

void Holders::add_up() {
  for (Index node = tree_.node_count(); node-- > 0;) {
    if (tree_.node(node).role == PathNode::Role::kNative) continue;
    Holding& holding = holdings_[node];
    holding.bytes += estimates_[node].bytes;
    if (is_element(node) && (holding.is_significant || origin_of(node) == CodeOrigin::kApplication)) {
      auto& [objects, bytes] = own_objects_[key_of(holding.first, tree_.name_of(node))];
      objects += estimates_[node].objects;
      bytes += estimates_[node].bytes;
    }
    if (holding.first == node) continue;
    Holding& above = holdings_[tree_.parent_of(node)];
    above.bytes += holding.bytes;
    if (above.heaviest == 0 || holding.bytes >= holdings_[above.heaviest].bytes) above.heaviest = node;
  }
}

}  // namespace jvmpulse::hotspot::trace
