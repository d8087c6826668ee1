#include "sources/hotspot/threads/virtual_thread_sets.h"

namespace jvmpulse::hotspot {
namespace {

constexpr std::size_t kBinsPerRead = 128;
constexpr std::size_t kLongestBin = 1024;

}  // namespace

// Each set is the keys of a ConcurrentHashMap.
std::optional<JavaObject> VirtualThreadSets::table_of(const std::optional<JavaObject>& owner, Field set) {
  const auto keys = owner && owner->type->has(set) ? heap_.sure_child(*owner, set) : std::nullopt;
  const auto map = keys ? heap_.sure_child(*keys, Field::kMap) : std::nullopt;
  return map ? heap_.sure_child(*map, Field::kTable) : std::nullopt;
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
bool VirtualThreadSets::sweep_set(const std::optional<JavaObject>& table, const Visit& visit) {
  for (; table && bin_ < heap_.length_of(*table); bin_ += kBinsPerRead) {
    if (spent_++ >= budget_) return false;
    std::vector<JavaObject> threads;
    for (const Reference bin : heap_.elements(*table, bin_, kBinsPerRead)) add_keys(bin, threads);
    visit(threads);
  }
  bin_ = 0;
  return true;
}

bool VirtualThreadSets::sweep_executors(const JavaObject& registry, const Visit& visit) {
  while (registry_bin_ < heap_.length_of(registry)) {
    if (spent_++ >= budget_) return false;
    for (const Reference bin : heap_.elements(registry, registry_bin_, kBinsPerRead)) {
      std::vector<JavaObject> weak_references;
      add_keys(bin, weak_references);
      for (; executor_in_bin_ < weak_references.size(); ++executor_in_bin_) {
        // ZGC does not move an executor that has died, so that one stays in doubt.
        const Reference executor = heap_.reference(weak_references[executor_in_bin_], Field::kReferent);
        if (executor.is_doubtful) continue;
        if (!sweep_set(table_of(heap_.sure_object(executor), Field::kThreads), visit)) return false;
      }
      executor_in_bin_ = 0;
      ++registry_bin_;
    }
  }
  return true;
}

bool VirtualThreadSets::step(std::size_t budget, const Visit& visit) {
  budget_ = budget;
  spent_ = 0;
  if (!has_swept_root_ && !sweep_set(table_of(classes_.statics_of(kRootClass), Field::kRootThreads), visit)) {
    return false;
  }
  has_swept_root_ = true;
  const auto registry = table_of(classes_.statics_of(kRegistryClass), Field::kContainers);
  if (registry && !sweep_executors(*registry, visit)) return false;
  has_swept_root_ = false;
  registry_bin_ = 0;
  return true;
}

}  // namespace jvmpulse::hotspot
