#include "collectors/limits/resources_collector.h"

#include <array>
#include <utility>

#include "collectors/limits/class_memory.h"
#include "collectors/limits/container_outlook.h"

namespace jvmpulse {
namespace {

void add_heap_outlook(ResourceFigures& resources, const HeapOutlookFigures& heap) {
  if (!heap.after_collection || !heap.limit) return;
  ResourceOutlook outlook{Resource::kHeap, *heap.after_collection, *heap.limit};
  if (const auto& growth = heap.growth ? heap.growth : heap.suspected_growth) {
    outlook.exhaustion =
        Exhaustion{growth->seconds_until_full, growth->bytes_per_second, growth->window_seconds};
  }
  resources.outlooks.push_back(outlook);
}

class ResourcesCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (!facts.resources) return facts.resources.problem();
    const ResourceReading& reading = *facts.resources;
    ResourceFigures& resources = figures.resources;
    now_ = to_seconds(reading.at);

    add_heap_outlook(resources, figures.heap_outlook);
    if (figures.memory) container_.add_to(resources, *figures.memory, now_);
    const HotSpotFigures& vm = figures.hotspot;
    if (facts.jvm_stats) {
      const auto asked_for = facts.options ? facts.options->max_metaspace : std::nullopt;
      follow_classes(resources, *facts.jvm_stats,
                     vm.max_metaspace_bytes ? vm.max_metaspace_bytes : asked_for);
    }
    // Dead buffers count until a collection finds them.
    if (const auto& direct = vm.direct_memory) {
      follow(resources, Resource::kDirectMemory, {direct->used, direct->max},
             may_have_collected(facts.jvm_stats));
    }
    if (vm.code_cache) follow(resources, Resource::kCodeCache, {vm.code_cache->used, vm.code_cache->max});
    if (reading.threads) {
      resources.thread_limit = reading.threads->kind;
      follow(resources, Resource::kThreads, *reading.threads);
    }
    if (reading.file_descriptors) {
      follow(resources, Resource::kFileDescriptors, *reading.file_descriptors);
      report.add(kOpenDescriptors, reading.file_descriptors->used);
      report.add(kMaxDescriptors, reading.file_descriptors->limit);
    }

    for (const ResourceOutlook& outlook : resources.outlooks) {
      report.add(kResourceUtilization, outlook.utilization(), {name_of(outlook.resource)});
      if (outlook.exhaustion)
        report.add(kResourceExhaustion, outlook.exhaustion->seconds, {name_of(outlook.resource)});
    }
    return reading.file_descriptors ? State::ok() : reading.file_descriptors.problem();
  }

 private:
  void follow(ResourceFigures& resources, Resource resource, const Allowance& allowance,
              bool is_current = true) {
    const double limit = allowance.limit.value_or(0);
    if (limit <= 0) return;
    GrowthTrend& trend = trends_[static_cast<std::size_t>(resource)];
    if (is_current) {
      trend.observe({now_, allowance.used});
      trend.fit(limit, {});
    }
    resources.outlooks.push_back({resource, allowance.used, limit, trend.exhaustion(limit, now_)});
  }

  void follow_classes(ResourceFigures& resources, const JvmStats& stats,
                      std::optional<double> max_metaspace) {
    const double classes = stats.loaded_classes.value_or(0) - stats.unloaded_classes.value_or(0);
    if (stats.metaspace) {
      const double taken = metaspace_.estimate(*stats.metaspace, classes);
      follow(resources, Resource::kMetaspace, {taken, max_metaspace}, !metaspace_.is_behind());
    }
    if (stats.class_space) {
      const double taken = class_space_.estimate(*stats.class_space, classes);
      follow(resources, Resource::kClassSpace, {taken, stats.class_space->max}, !class_space_.is_behind());
    }
  }

  bool may_have_collected(const Result<JvmStats>& stats) {
    if (!stats || stats->collections.empty()) return true;
    double count = 0;
    for (const CollectionTotals& totals : stats->collections) count += totals.count;
    return count != std::exchange(collections_, count);
  }

  double now_ = 0;
  double collections_ = 0;
  std::array<GrowthTrend, kResourceCount> trends_;
  ContainerOutlook container_;
  ClassMemory metaspace_;
  ClassMemory class_space_;
};

}  // namespace

Plugin resources_plugin() {
  return {.name = "resources",
          .summary = "How full everything that has a limit is, and when it runs out.",
          .sources = {&Facts::resources, &Facts::options, &Facts::jvm_stats},
          .needs = {&Figures::memory, &Figures::heap_outlook, &Figures::hotspot},
          .gives = {&Figures::resources},
          .metrics = {&kResourceUtilization, &kResourceExhaustion, &kOpenDescriptors, &kMaxDescriptors},
          .make = make_collector<ResourcesCollector>};
}

}  // namespace jvmpulse
