#include <algorithm>
#include <array>
#include <functional>
#include <tuple>
#include <utility>

#include "sources/hotspot/trace/holders.h"

namespace jvmpulse::hotspot::trace {
namespace {

constexpr auto kRootNames = std::to_array<std::string_view>(
    {"loaded classes", "threads", "JNI references", "local variables", "constants of classes"});
// A path ends where no child has this share of what lies below.
constexpr double kTellingShare = 0.2;
constexpr std::size_t kLongestPath = 8;
constexpr std::size_t kHoldersNamed = 4 * HeapTrace::kMostHolders, kHoldersWithBranches = 12,
                      kMostBranches = 4;

std::string without_package(std::string_view name) { return std::string(name.substr(name.rfind('.') + 1)); }

// An anonymous class is known by its superclass, unless that is Object.
std::string_view telling_name(const ClassTable& classes, const ObjectType& type) {
  const std::string_view name = classes.names().text(type.name);
  const std::size_t last = name.find_last_not_of("0123456789");
  const bool is_anonymous = last != std::string_view::npos && last + 1 < name.size() && name[last] == '$';
  return is_anonymous && type.super != kNoIndex && classes[type.super].super != kNoIndex
             ? classes.names().text(classes[type.super].name)
             : name;
}

}  // namespace

// The insides of collections come and go, and tell the reader nothing.
bool Holders::is_shown(Index node) const {
  if (node < kRootCount || classes_.names().is_inside_collection(tree_.name_of(node))) return false;
  const Index parent = tree_.parent_of(node);
  const bool is_map_of_set = parent >= kRootCount && origin_of(node) == CodeOrigin::kJdk &&
                             class_of(node).ends_with("Map") && origin_of(parent) == CodeOrigin::kJdk &&
                             class_of(parent).ends_with("Set");
  return !is_map_of_set;
}

std::vector<Index> Holders::heaviest_from(Index node) const {
  const auto is_native_owner = [&](Index owner) {
    const ObjectType& type = classes_[tree_.node(owner).type];
    return type.native_owner != kNoIndex && type.kind != ObjectType::Kind::kThread;
  };
  std::vector<Index> nodes{node};
  for (Index next = holdings_[node].heaviest; next != 0; node = next, next = holdings_[node].heaviest) {
    if (is_shown(node) && (class_of(node) == "java.lang.String" || is_native_owner(node) ||
                           holdings_[next].bytes < kTellingShare * holdings_[node].bytes))
      break;
    nodes.push_back(next);
  }
  return nodes;
}

// From the first node of its holder.
std::vector<Index> Holders::way_to(Index node) const {
  std::vector<Index> nodes{node};
  while (holdings_[nodes.back()].first != nodes.back()) nodes.push_back(tree_.parent_of(nodes.back()));
  std::ranges::reverse(nodes);
  return nodes;
}

// The first class outside the JDK of which there are many; else the most numerous. kNoIndex if there is none.
Index Holders::elements_on(const std::vector<Index>& nodes) const {
  Index most = kNoIndex;
  for (const Index node : nodes) {
    if (!is_shown(node) || estimates_[node].objects < 1.5) continue;
    if (origin_of(node) != CodeOrigin::kJdk) return node;
    if (most == kNoIndex || estimates_[node].objects > 1.5 * estimates_[most].objects) most = node;
  }
  return most;
}

ClassUse Holders::use_of(Index node) const {
  if (node == kNoIndex) return {};
  ClassUse use{std::string(class_of(node)), estimates_[node].objects, estimates_[node].bytes};
  // A linked list is entered at both ends. But strings by another path are other things.
  const auto all = own_objects_.find(key_of(holdings_[node].first, tree_.name_of(node)));
  if (all != own_objects_.end() && is_element(node)) std::tie(use.objects, use.bytes) = all->second;
  return use;
}

// A place in the JDK serves many, so its name also has the class that it holds for the application.
std::string Holders::name_of(Index first) {
  if (first < kRootCount) return std::string(kRootNames.at(first));
  const PathEdge& edge = tree_.edge(tree_.node(first).edge);
  const Index above = holdings_[edge.owner].first;
  if (edge.is_soft && !tree_.node(edge.owner).is_soft) return name_of(above) + " (soft references)";
  const Field* field = field_of(tree_.node(first).edge);
  std::string name = field == nullptr
                         ? std::string(kRootNames.at(std::min<Index>(edge.owner, kRootCount - 1)))
                         : field->text;
  if (field == nullptr || (field->origin == CodeOrigin::kJdk && !name.starts_with("static "))) {
    const std::vector<Index> nodes = heaviest_from(first);
    const auto is_own = [&](Index node) { return origin_of(node) == CodeOrigin::kApplication; };
    const auto own = std::ranges::find_if(nodes, is_own);
    const Index telling = own != nodes.end() ? *own : elements_on(nodes);
    if (telling != kNoIndex) name += " (" + std::string(class_of(telling)) + ')';
  }
  return edge.is_soft ? name + " (soft references)" : name;
}

std::vector<std::string> Holders::path_along(const std::vector<Index>& nodes) {
  std::vector<std::string> path{name_of(nodes.front())};
  if (nodes.front() >= kRootCount && tree_.edge(tree_.node(nodes.front()).edge).key >= PathEdge::kThreadLocal)
    path.emplace_back("ThreadLocal");
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const Index node = nodes[index];
    const bool is_last = index + 1 == nodes.size();
    if (node < kRootCount || (!is_shown(node) && !is_last)) continue;
    const Field* field = is_last ? nullptr : field_of(tree_.node(nodes[index + 1]).edge);
    const bool is_static = tree_.node(node).role == PathNode::Role::kStatics;
    if (field != nullptr && (is_static || field->origin == CodeOrigin::kApplication)) {
      path.push_back(field->text);
    } else if (field != nullptr && field->origin == CodeOrigin::kLibrary) {
      const std::size_t dot = field->text.rfind('.');
      path.push_back(without_package(field->text.substr(0, dot)) + field->text.substr(dot));
    } else {
      const std::string_view name = telling_name(classes_, classes_[tree_.node(node).type]);
      path.push_back(origin_of_class(name) == CodeOrigin::kApplication ? std::string(name)
                                                                       : without_package(name));
    }
  }
  if (path.size() > kLongestPath) {
    const auto gap = path.erase(path.begin() + kLongestPath / 2, path.end() - (kLongestPath / 2 - 1));
    path.insert(gap, "...");
  }
  return path;
}

HeapHolder Holders::describe(const std::vector<Index>& nodes) {
  return {.name = name_of(nodes.front()),
          .path = path_along(nodes),
          .bytes = holdings_[nodes.front()].bytes,
          .elements = use_of(elements_on(nodes)),
          .is_soft = tree_.node(nodes.front()).is_soft};
}

std::vector<HolderBranch> Holders::branches_of(Index elements) {
  std::vector<Index> children;
  for (Index node = elements + 1; node < tree_.node_count(); ++node) {
    if (holdings_[node].is_significant && holdings_[node].first != node && tree_.parent_of(node) == elements)
      children.push_back(node);
  }
  std::ranges::stable_sort(children, std::greater(), [&](Index node) { return holdings_[node].bytes; });
  std::vector<HolderBranch> branches;
  for (const Index child : children) {
    const Field* field = branches.size() < kMostBranches ? field_of(tree_.node(child).edge) : nullptr;
    if (field == nullptr || std::ranges::count(branches, field->text, &HolderBranch::field) > 0) continue;
    const std::vector<Index> below = heaviest_from(child);
    std::vector<Index> nodes = way_to(elements);
    nodes.insert(nodes.end(), below.begin(), below.end());
    branches.push_back({field->text, path_along(nodes), holdings_[child].bytes, use_of(elements_on(below))});
  }
  return branches;
}

std::vector<HeapHolder> Holders::largest() {
  std::vector<Index> firsts;
  for (Index node = 0; node < tree_.node_count(); ++node) {
    if (holdings_[node].first == node && holdings_[node].bytes > 0) firsts.push_back(node);
  }
  std::ranges::stable_sort(firsts, std::greater(), [&](Index node) { return holdings_[node].bytes; });
  firsts.resize(std::min(firsts.size(), kHoldersNamed));

  // One field may be reached by several paths, and hold objects of several classes.
  std::vector<HeapHolder> holders;
  for (const Index first : firsts) {
    const std::vector<Index> nodes = heaviest_from(first);
    const Index elements = elements_on(nodes);
    const auto known = std::ranges::find(holders, name_of(first), &HeapHolder::name);
    if (known == holders.end()) {
      holders.push_back(describe(nodes));
      if (holders.size() <= kHoldersWithBranches && elements != kNoIndex)
        holders.back().branches = branches_of(elements);
      continue;
    }
    known->bytes += holdings_[first].bytes;
    if (const ClassUse more = use_of(elements); more.name == known->elements.name) {
      known->elements.objects += more.objects;
      known->elements.bytes += more.bytes;
    }
  }
  std::ranges::stable_sort(holders, std::greater(), &HeapHolder::bytes);
  holders.resize(std::min(holders.size(), HeapTrace::kMostHolders));
  return holders;
}

std::optional<HeapHolder> Holders::holder_of_most(const std::map<Index, double>& weights) {
  struct Share {
    double weight = 0, most = 0;
    Index heaviest = 0;
  };
  std::map<std::string, Share> shares;
  for (const auto& [node, weight] : weights) {
    if (!holdings_[node].is_significant) continue;
    Share& share = shares[name_of(holdings_[node].first)];
    share.weight += weight;
    if (weight > share.most) share = {share.weight, weight, node};
  }
  if (shares.empty()) return std::nullopt;
  const Share& most =
      std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second.weight; })->second;
  return describe(way_to(most.heaviest));
}

}  // namespace jvmpulse::hotspot::trace
