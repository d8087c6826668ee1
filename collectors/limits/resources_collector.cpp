#include "collectors/limits/resources_collector.h"

#include <algorithm>
#include <array>
#include <utility>

#include "collectors/limits/class_memory.h"
#include "collectors/limits/container_outlook.h"
#include "collectors/limits/machine_outlook.h"
#include "collectors/limits/resource_trend.h"
#include "collectors/state_archive.h"

namespace jvmpulse {
namespace {

void add_heap_outlook(ResourceFigures& resources, const HeapOutlookFigures& heap) {
  if (!heap.after_collection || !heap.capacity) return;
  ResourceOutlook outlook{Resource::kHeap, *heap.after_collection, *heap.capacity};
  if (const auto& growth = heap.growth) {
    outlook.exhaustion =
        Exhaustion{growth->seconds_until_full, growth->bytes_per_second, growth->window_seconds};
  }
  resources.outlooks.push_back(outlook);
}

// A process may map thousands of files a second, and is dead when it has no mapping left.
constexpr GrowthTrend::Evidence kEvidenceOfMappings{.least_span = 12};

class ResourcesCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (!facts.resources) return facts.resources.problem();
    ResourceFigures& resources = figures.resources;
    const ResourceReading& reading = *facts.resources;
    now_ = to_seconds(reading.at);

    add_heap_outlook(resources, figures.heap_outlook);
    if (figures.memory) {
      container_.add_to(resources, *figures.memory, now_);
      if (facts.machine && facts.machine->memory)
        machine_.add_to(resources, *figures.memory, *facts.machine->memory, now_);
    }
    const HotSpotFigures& vm = figures.hotspot;
    if (facts.jvm_stats) {
      const auto asked_for = facts.options ? facts.options->max_metaspace : std::nullopt;
      follow_classes(resources, *facts.jvm_stats, vm.max_metaspace_bytes ? vm.max_metaspace_bytes : asked_for,
                     figures.leaks);
    }
    // Dead buffers count until a collection finds them.
    if (const auto& direct = vm.direct_memory) {
      follow(resources, Resource::kDirectMemory, {direct->used, direct->max},
             {.is_in_trend = may_have_collected(facts.jvm_stats), .is_reclaimed = true});
    }
    if (vm.code_cache) follow_code_cache(resources, *vm.code_cache);
    if (reading.threads) {
      resources.thread_limit = reading.threads->kind;
      follow(resources, Resource::kThreads, *reading.threads, {});
    }
    if (reading.file_descriptors) {
      follow(resources, Resource::kFileDescriptors, *reading.file_descriptors, {});
      report.add(kOpenDescriptors, reading.file_descriptors->used);
      report.add(kMaxDescriptors, reading.file_descriptors->limit);
    }
    if (reading.mappings) {
      follow(resources, Resource::kMappings, *reading.mappings,
             {.at = to_seconds(reading.mappings->at), .evidence = kEvidenceOfMappings});
    }

    for (ResourceOutlook& outlook : resources.outlooks) {
      std::optional<double>& since = state_of(outlook.resource).watched_since;
      since = since.value_or(now_);
      outlook.watched_seconds = now_ - *since;
      report.add(kResourceUtilization, outlook.utilization(), {name_of(outlook.resource)});
      if (outlook.exhaustion)
        report.add(kResourceExhaustion, outlook.exhaustion->seconds, {name_of(outlook.resource)});
    }
    return reading.file_descriptors ? State::ok() : reading.file_descriptors.problem();
  }

  void keep(StateArchive& archive) override {
    archive.version(1)(collections_, followed_, container_, machine_, metaspace_, class_space_);
  }

 private:
  struct Followed {
    void keep(StateArchive& archive) { archive(trend, sawtooth, watched_since); }

    ResourceTrend trend;
    Sawtooth sawtooth;
    std::optional<double> watched_since;
  };

  // How one reading of a resource is to be taken.
  struct Taken {
    bool is_in_trend = true;
    bool is_reclaimed = false;
    std::optional<double> at;  // if earlier than this tick
    GrowthTrend::Evidence evidence;
  };

  Followed& state_of(Resource resource) { return followed_.at(static_cast<std::size_t>(resource)); }

  void follow(ResourceFigures& resources, Resource resource, const Allowance& allowance, const Taken& taken) {
    const double limit = allowance.limit.value_or(0);
    if (limit <= 0) return;
    ResourceTrend& trend = state_of(resource).trend;
    const GrowthTrend::Point point{taken.at.value_or(now_), allowance.used};
    if (taken.is_in_trend) trend.observe(point, limit, taken.evidence);
    auto exhaustion = trend.exhaustion(point, limit);
    if (exhaustion) exhaustion->seconds = std::max(0.0, exhaustion->seconds - (now_ - point.time));
    resources.outlooks.push_back({.resource = resource,
                                  .used = allowance.used,
                                  .limit = limit,
                                  .exhaustion = exhaustion,
                                  .is_reclaimed = taken.is_reclaimed});
  }

  void follow_classes(ResourceFigures& resources, const JvmStats& stats, std::optional<double> max_metaspace,
                      const LeakFigures& leaks) {
    // Loaders that pile up in one holder are no warming up, so less of a rise will do.
    const auto evidence =
        leaks.loaders_pile_up ? GrowthTrend::Evidence{.least_rise_of_room = 0.2} : GrowthTrend::Evidence();
    const double unloaded = stats.unloaded_classes.value_or(0);
    const auto full = std::ranges::find(stats.collections, "full", &CollectionTotals::kind);
    const auto follow_space = [&](Resource resource, ClassMemory& space, const MemoryUse& use,
                                  std::optional<double> limit) {
      const double used = space.estimate(use, stats.loaded_classes.value_or(0) - unloaded);
      if (!limit) return;
      Sawtooth& sawtooth = state_of(resource).sawtooth;
      const bool counts =
          sawtooth.follow(used, *limit, unloaded, full == stats.collections.end() ? 0 : full->count);
      follow(resources, resource, {used, limit},
             {.is_in_trend = counts && !space.is_behind() && !leaks.loaders_are_garbage,
              .is_reclaimed = sawtooth.explains(used) || leaks.loaders_are_garbage,
              .evidence = evidence});
    };
    if (stats.metaspace) follow_space(Resource::kMetaspace, metaspace_, *stats.metaspace, max_metaspace);
    if (stats.class_space)
      follow_space(Resource::kClassSpace, class_space_, *stats.class_space, stats.class_space->max);
  }

  void follow_code_cache(ResourceFigures& resources, const MemoryUse& cache) {
    if (!cache.max) return;
    Sawtooth& sawtooth = state_of(Resource::kCodeCache).sawtooth;
    const bool counts = sawtooth.follow(cache.used, *cache.max, std::nullopt, 0);
    follow(resources, Resource::kCodeCache, {cache.used, cache.max},
           {.is_in_trend = counts, .is_reclaimed = sawtooth.explains(cache.used)});
  }

  bool may_have_collected(const Result<JvmStats>& stats) {
    if (!stats || stats->collections.empty()) return true;
    double count = 0;
    for (const CollectionTotals& totals : stats->collections) count += totals.count;
    return count != std::exchange(collections_, count);
  }

  double now_ = 0;
  double collections_ = 0;
  std::array<Followed, kResourceCount> followed_;
  ContainerOutlook container_;
  MachineOutlook machine_;
  ClassMemory metaspace_;
  ClassMemory class_space_;
};

}  // namespace

Plugin resources_plugin() {
  return {.name = "resources",
          .summary = "How full everything that has a limit is, and when it runs out.",
          .sources = {&Facts::machine, &Facts::resources, &Facts::options, &Facts::jvm_stats},
          .needs = {&Figures::memory, &Figures::heap_outlook, &Figures::hotspot, &Figures::leaks},
          .gives = {&Figures::resources},
          .metrics = {&kResourceUtilization, &kResourceExhaustion, &kOpenDescriptors, &kMaxDescriptors},
          .make = make_collector<ResourcesCollector>};
}

}  // namespace jvmpulse
