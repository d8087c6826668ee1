#include "sources/hotspot/trace/trace_summary.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace jvmpulse::hotspot::trace {
namespace {

constexpr std::string_view kBootLoaderName = "the boot loader";
// A node with less than this share of a class's objects is not looked at for their holder.
constexpr double kTellingWeight = 1.0 / 64;

template <typename Use>
void keep_largest(std::vector<Use>& uses, double Use::*size, std::size_t most) {
  std::ranges::stable_sort(uses, std::greater(), size);
  uses.resize(std::min(uses.size(), most));
  uses.shrink_to_fit();
}

// `counts` is by the index of a name.
std::vector<ClassUse> largest_classes(const ClassNames& names, const std::vector<Census::Count>& counts) {
  std::vector<Index> order;
  for (Index name = 0; name < counts.size(); ++name) {
    // The JVM fills gaps with these.
    if (counts[name].bytes > 0 && !names.text(name).starts_with("jdk.internal.vm.Filler"))
      order.push_back(name);
  }
  std::ranges::stable_sort(order, std::greater(), [&](Index name) { return counts[name].bytes; });
  order.resize(std::min(order.size(), HeapTrace::kMostClasses));
  std::vector<ClassUse> classes;
  classes.reserve(order.size());
  for (const Index name : order)
    classes.push_back({std::string(names.text(name)), counts[name].objects(), counts[name].bytes});
  return classes;
}

// The JVM maps the JDK's classes by itself, and gives Java a buffer of them that names no file.
bool is_jdk_image(const PathTree& tree, const ClassNames& names, Index node) {
  for (; node >= kRootCount; node = tree.parent_of(node)) {
    const std::string_view name = names.text(tree.name_of(node));
    if (!name.starts_with("java.nio.")) return name.starts_with("jdk.internal.jimage.");
  }
  return false;
}

void add_telling(const std::map<Index, double>& weights, std::vector<Index>& nodes) {
  double sum = 0;
  for (const auto& [node, weight] : weights) sum += weight;
  for (const auto& [node, weight] : weights) {
    if (weight >= kTellingWeight * sum) nodes.push_back(node);
  }
}

}  // namespace

std::vector<LoaderUse> summarise_loaders(const TraceTools& tools) {
  std::map<Index, LoaderUse> by_name;
  LoaderUse boot{.name = std::string(kBootLoaderName), .loaders = 1};
  for (const Loader& loader : tools.loaded.loaders()) {
    if (loader.slot != 0 && loader.name == kNoIndex) continue;
    LoaderUse& use = loader.slot == 0 ? boot : by_name[loader.name];
    use.classes += loader.classes;
    if (loader.slot != 0 && !loader.is_hidden) ++use.loaders;
  }
  std::vector<LoaderUse> uses{boot};
  for (auto& [name, use] : by_name) {
    use.name = tools.classes.names().text(name);
    uses.push_back(std::move(use));
  }
  keep_largest(uses, &LoaderUse::classes, HeapTrace::kMostLoaders);
  return uses;
}

std::vector<ClassUse> summarise_census(const ClassNames& names, const Census& census) {
  std::vector<Census::Count> counts(names.size());
  for (Index name = 0; name < names.size(); ++name) counts[name] = census.of(name);
  return largest_classes(names, counts);
}

TraceSummary::TraceSummary(TraceTools& tools, const TracedPaths& paths, const Estimates& estimates)
    : tools_(tools),
      paths_(paths),
      estimates_(estimates),
      native_owners_(find_native_owners()),
      loaders_(find_loaders()),
      holders_(tools.classes, paths.tree, estimates, wanted_nodes()) {}

std::map<Index, TraceSummary::NativeOwner> TraceSummary::find_native_owners() const {
  const PathTree& tree = paths_.tree;
  std::map<Index, NativeOwner> owners;
  for (Index index = kRootCount; index < tree.node_count(); ++index) {
    const PathNode& node = tree.node(index);
    const ObjectType& type = tools_.classes[node.type];
    const bool has_bytes = type.kind == ObjectType::Kind::kDirectBuffer;
    const bool is_thread = type.kind == ObjectType::Kind::kThread;
    if (type.native_owner == kNoIndex ||
        node.role != (has_bytes ? PathNode::Role::kNative : PathNode::Role::kObjects))
      continue;
    // One that has ended has no stack.
    if (is_thread && tree.parent_of(index) != kThreadRoot) continue;
    if (has_bytes && is_jdk_image(tree, tools_.classes.names(), index)) continue;
    NativeOwner& owner = owners[type.native_owner];
    owner.objects += estimates_[index].objects;
    owner.has_bytes = has_bytes;
    if (has_bytes) {
      owner.native_bytes += estimates_[index].bytes;
      owner.weights[tree.parent_of(index)] += estimates_[index].bytes;
    } else if (!is_thread) {
      owner.weights[index] += estimates_[index].objects;
    } else if (owner.weights.empty()) {
      for (const auto& [referrer, threads] : paths_.thread_references) {
        // A group refers to all its threads, and says nothing of who has started them.
        const bool is_group = referrer < kRootCount ||
                              tools_.classes.names().text(tree.name_of(referrer)) == "java.lang.Thread[]";
        if (!is_group) owner.weights[referrer] = threads;
      }
    }
  }
  return owners;
}

std::map<Index, TraceSummary::Weights> TraceSummary::find_loaders() const {
  std::map<Index, Weights> loaders;
  for (const auto& [place, count] : paths_.loaders) {
    if (place.second != kNoIndex) loaders[place.first][place.second] += count;
  }
  return loaders;
}

std::vector<Index> TraceSummary::wanted_nodes() const {
  std::vector<Index> nodes;
  for (const auto& [name, owner] : native_owners_) add_telling(owner.weights, nodes);
  for (const auto& [name, weights] : loaders_) add_telling(weights, nodes);
  return nodes;
}

std::vector<NativeOwnerUse> TraceSummary::native_owners() {
  std::vector<NativeOwnerUse> uses;
  for (const auto& [name, owner] : native_owners_) {
    uses.push_back({std::string(tools_.classes.names().text(name)), owner.objects,
                    owner.has_bytes ? std::optional(owner.native_bytes) : std::nullopt,
                    holders_.holder_of_most(owner.weights)});
  }
  keep_largest(uses, &NativeOwnerUse::objects, HeapTrace::kMostNativeOwners);
  return uses;
}

std::vector<LoaderUse> TraceSummary::loaders() {
  std::vector<LoaderUse> uses = summarise_loaders(tools_);
  const ClassNames& names = tools_.classes.names();
  for (LoaderUse& use : uses) {
    use.held = use.name == kBootLoaderName ? 1 : 0;
    for (const auto& [place, count] : paths_.loaders) {
      const bool is_strong = place.second == kNoIndex || !paths_.tree.node(place.second).is_soft;
      if (is_strong && names.text(place.first) == use.name) *use.held += count;
    }
    for (const auto& [name, weights] : loaders_) {
      if (names.text(name) == use.name) use.holder = holders_.holder_of_most(weights);
    }
  }
  return uses;
}

HeapTrace TraceSummary::finish() {
  const PathTree& tree = paths_.tree;
  ReachableHeap heap{.bytes = estimates_.bytes(),
                     .old_bytes = estimates_.old_bytes(),
                     .may_count_garbage = estimates_.may_count_garbage()};
  std::vector<Census::Count> classes(tools_.classes.names().size());
  double visits = 0;
  for (Index index = 0; index < tree.node_count(); ++index) {
    const PathNode& node = tree.node(index);
    const Estimates::Amount& amount = estimates_[index];
    if (node.role == PathNode::Role::kNative) continue;
    heap.soft_bytes += node.is_soft ? amount.bytes : 0;
    heap.objects += amount.objects;
    visits += node.visits;
    if (node.role != PathNode::Role::kObjects) continue;
    classes[tree.name_of(index)].old_objects += amount.objects;
    classes[tree.name_of(index)].bytes += amount.bytes;
  }
  heap.holders = holders_.largest();
  heap.native_owners = native_owners();
  const double coverage = paths_.is_thinned && heap.objects > visits ? visits / heap.objects : 1;
  return {.is_thinned = paths_.is_thinned,
          .coverage = coverage,
          .reachable = std::move(heap),
          .classes = largest_classes(tools_.classes.names(), classes),
          .loaders = loaders()};
}

}  // namespace jvmpulse::hotspot::trace
