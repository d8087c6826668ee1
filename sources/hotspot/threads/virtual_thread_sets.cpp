#include "sources/hotspot/threads/virtual_thread_sets.h"

#include <algorithm>

namespace jvmpulse::hotspot {
namespace {

constexpr std::string_view kRootClass =
    "jdk/internal/vm/ThreadContainers$RootContainer$TrackingRootContainer";
constexpr std::string_view kRegistryClass = "jdk/internal/vm/ThreadContainers";
constexpr std::string_view kCountingRootClass =
    "jdk/internal/vm/ThreadContainers$RootContainer$CountingRootContainer";
constexpr std::string_view kStructuredScopeClass = "jdk/internal/misc/ThreadFlock";

constexpr std::size_t kMostCounterCells = 1024;
constexpr std::size_t kBinsPerRead = 128;
constexpr std::size_t kLongestBin = 1024;

}  // namespace

bool VirtualThreadSets::needs_class(std::string_view name) {
  return name == kThreadClass || name == kCountingRootClass || name == kStructuredScopeClass ||
         name == kRootClass || name == kRegistryClass;
}

std::optional<Problem> VirtualThreadSets::why_unlisted() {
  if (classes_.statics_of(kCountingRootClass)) {
    return Problem{Reason::kVirtualThreadsUnchecked, "the JVM keeps no list of its virtual threads",
                   "Remove -Djdk.trackAllThreads=false from the JVM's options."};
  }
  if (classes_.statics_of(kStructuredScopeClass)) {
    return Problem{Reason::kVirtualThreadsUnchecked,
                   "the virtual threads of a StructuredTaskScope are in no list"};
  }
  return std::nullopt;
}

// Each set is the keys of a ConcurrentHashMap.
std::optional<JavaObject> VirtualThreadSets::map_of(const std::optional<JavaObject>& owner, Field set) {
  const auto keys = owner && owner->type->has(set) ? heap_.sure_child(*owner, set) : std::nullopt;
  return keys ? heap_.sure_child(*keys, Field::kMap) : std::nullopt;
}

void VirtualThreadSets::add_keys(Reference bin, std::vector<JavaObject>& keys) {
  auto node = heap_.sure_object(bin);
  if (node && node->type->has(Field::kFirst)) node = heap_.sure_child(*node, Field::kFirst);  // a tree
  for (std::size_t count = 0; node; node = heap_.sure_child(*node, Field::kNext), ++spent_) {
    auto key = heap_.sure_child(*node, Field::kKey);
    expect(key && ++count <= kLongestBin, "a set of threads grew as it was read", Reason::kObjectsMoving);
    keys.push_back(std::move(*key));
  }
}

// A table only grows, and then an entry keeps its bin or gets a later one. So none is missed.
bool VirtualThreadSets::sweep_set(const JavaObject& map, const Visit& visit, std::size_t stride) {
  const auto table = heap_.sure_child(map, Field::kTable);
  for (; table && bin_ < heap_.length_of(*table); bin_ += kBinsPerRead) {
    if (spent_++ >= budget_) return false;
    std::vector<JavaObject> threads;
    std::size_t passed = bins_passed_;
    for (const Reference bin : heap_.elements(*table, bin_, kBinsPerRead)) {
      if (passed++ % stride == 0) add_keys(bin, threads);
    }
    visit(threads);
    bins_passed_ = passed;
  }
  bin_ = 0;
  return true;
}

bool VirtualThreadSets::sweep_executors(const JavaObject& registry, const VisitMap& visit) {
  while (registry_bin_ < heap_.length_of(registry)) {
    if (spent_++ >= budget_) return false;
    for (const Reference bin : heap_.elements(registry, registry_bin_, kBinsPerRead)) {
      std::vector<JavaObject> weak_references;
      add_keys(bin, weak_references);
      for (; executor_in_bin_ < weak_references.size(); ++executor_in_bin_) {
        // ZGC does not move an executor that has died, so that one stays in doubt.
        const Reference executor = heap_.reference(weak_references[executor_in_bin_], Field::kReferent);
        if (executor.is_doubtful) continue;
        const auto map = map_of(heap_.sure_object(executor), Field::kThreads);
        if (map && !visit(*map)) return false;
      }
      executor_in_bin_ = 0;
      ++registry_bin_;
    }
  }
  return true;
}

bool VirtualThreadSets::sweep_maps(std::size_t budget, const VisitMap& visit) {
  budget_ = budget;
  spent_ = 0;
  if (!has_swept_root_) {
    const auto root = map_of(classes_.statics_of(kRootClass), Field::kRootThreads);
    if (root && !visit(*root)) return false;
  }
  has_swept_root_ = true;
  const auto containers = map_of(classes_.statics_of(kRegistryClass), Field::kContainers);
  const auto registry = containers ? heap_.sure_child(*containers, Field::kTable) : std::nullopt;
  if (registry && !sweep_executors(*registry, visit)) return false;
  start_over();
  return true;
}

void VirtualThreadSets::start_over() {
  has_swept_root_ = false;
  registry_bin_ = executor_in_bin_ = bin_ = bins_passed_ = 0;
}

bool VirtualThreadSets::step(std::size_t budget, const Visit& visit, std::size_t stride) {
  return sweep_maps(budget, [&](const JavaObject& map) { return sweep_set(map, visit, stride); });
}

// A map counts in a field, and under contention also in cells.
bool VirtualThreadSets::step_of_count(std::size_t budget, std::int64_t& count) {
  return sweep_maps(budget, [&](const JavaObject& map) {
    if (spent_++ >= budget_) return false;
    auto size = static_cast<std::uint32_t>(heap_.number(map, Field::kBaseCount));
    const auto cells = heap_.sure_child(map, Field::kCounterCells);
    for (const Reference at :
         cells ? heap_.elements(*cells, 0, kMostCounterCells) : std::vector<Reference>()) {
      if (const auto cell = heap_.sure_object(at))
        size += static_cast<std::uint32_t>(heap_.number(*cell, Field::kValue));
    }
    heap_.references().expect_undisturbed();
    count += std::max(static_cast<std::int32_t>(size), 0);
    return true;
  });
}

}  // namespace jvmpulse::hotspot
