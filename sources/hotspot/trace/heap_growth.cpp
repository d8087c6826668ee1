#include "sources/hotspot/trace/heap_growth.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace jvmpulse {
namespace {

// The entry of that name; else the most that one left out can have been.
template <typename Use>
Use listed_or_bound(const std::vector<Use>& list, std::size_t full_size, const std::string& name) {
  const auto found = std::ranges::find(list, name, &Use::name);
  if (found != list.end()) return *found;
  return list.size() >= full_size ? list.back() : Use{};
}

// The part of `count` that goes with a gain of `gained` of `bytes`.
double count_in_proportion(double count, double gained, double bytes) {
  return bytes > 0 ? count * gained / bytes : 0;
}

// Where the elements grow in size rather than in number, the path is to show the field of theirs that does.
void lead_to_growing_branch(HolderGrowth& growth, const HeapHolder& before) {
  HeapHolder& now = growth.now;
  if (growth.elements >= count_in_proportion(now.elements.objects, growth.bytes, now.bytes) / 2) return;
  for (const HolderBranch& branch : now.branches) {
    const auto earlier = std::ranges::find(before.branches, branch.field, &HolderBranch::field);
    const HolderBranch was = earlier == before.branches.end() ? HolderBranch{} : *earlier;
    const double bytes = branch.bytes - was.bytes;
    if (bytes <= growth.bytes / 2) continue;
    now.path = branch.path;
    now.elements = branch.elements;
    growth.elements = was.elements.name == branch.elements.name
                          ? branch.elements.objects - was.elements.objects
                          : count_in_proportion(branch.elements.objects, bytes, branch.bytes);
    return;
  }
}

std::vector<HolderGrowth> grown_holders(const ReachableHeap& earlier, const ReachableHeap& later) {
  std::vector<HolderGrowth> grown;
  for (const HeapHolder& now : later.holders) {
    const HeapHolder before = listed_or_bound(earlier.holders, HeapTrace::kMostHolders, now.name);
    const double bytes = now.bytes - before.bytes;
    if (bytes <= 0) continue;
    const bool is_comparable = before.name == now.name && before.elements.name == now.elements.name;
    grown.push_back({now, bytes,
                     is_comparable ? now.elements.objects - before.elements.objects
                                   : count_in_proportion(now.elements.objects, bytes, now.bytes)});
    if (is_comparable) lead_to_growing_branch(grown.back(), before);
  }
  std::ranges::stable_sort(grown, std::greater(), &HolderGrowth::bytes);
  return grown;
}

std::vector<ClassGrowth> grown_classes(const HeapTrace& earlier, const HeapTrace& later) {
  std::vector<ClassGrowth> grown;
  for (const ClassUse& now : later.classes) {
    const ClassUse before = listed_or_bound(earlier.classes, HeapTrace::kMostClasses, now.name);
    const double bytes = now.bytes - before.bytes;
    if (bytes <= 0) continue;
    grown.push_back({now, bytes,
                     before.name == now.name ? now.objects - before.objects
                                             : count_in_proportion(now.objects, bytes, now.bytes)});
  }
  std::ranges::stable_sort(grown, std::greater(), &ClassGrowth::bytes);
  return grown;
}

std::vector<LoaderGrowth> grown_loaders(const HeapTrace& earlier, const HeapTrace& later) {
  std::vector<LoaderGrowth> grown;
  for (const LoaderUse& now : later.loaders) {
    const LoaderUse before = listed_or_bound(earlier.loaders, HeapTrace::kMostLoaders, now.name);
    if (now.classes > before.classes)
      grown.push_back({now, now.loaders - before.loaders, now.classes - before.classes});
  }
  std::ranges::stable_sort(grown, std::greater(), &LoaderGrowth::classes);
  return grown;
}

std::vector<NativeOwnerGrowth> grown_native_owners(const ReachableHeap& earlier, const ReachableHeap& later) {
  std::vector<NativeOwnerGrowth> grown;
  for (const NativeOwnerUse& now : later.native_owners) {
    const NativeOwnerUse before =
        listed_or_bound(earlier.native_owners, HeapTrace::kMostNativeOwners, now.name);
    NativeOwnerGrowth growth{now, now.objects - before.objects, std::nullopt};
    if (now.native_bytes) growth.native_bytes = *now.native_bytes - before.native_bytes.value_or(0);
    if (growth.native_bytes.value_or(growth.objects) > 0) grown.push_back(std::move(growth));
  }
  std::ranges::stable_sort(grown, std::greater(), [](const NativeOwnerGrowth& growth) {
    return std::pair(growth.native_bytes.value_or(0), growth.objects);
  });
  return grown;
}

}  // namespace

HeapGrowth growth_between(const HeapTrace& earlier, const HeapTrace& later) {
  HeapGrowth growth{.elapsed = later.at - earlier.at, .loaders = grown_loaders(earlier, later)};
  // A sample counts garbage and a trace does not.
  if (static_cast<bool>(earlier.reachable) == static_cast<bool>(later.reachable))
    growth.classes = grown_classes(earlier, later);
  if (earlier.reachable && later.reachable) {
    growth.bytes = later.reachable->bytes - earlier.reachable->bytes;
    growth.holders = grown_holders(*earlier.reachable, *later.reachable);
    growth.native_owners = grown_native_owners(*earlier.reachable, *later.reachable);
  }
  return growth;
}

}  // namespace jvmpulse
