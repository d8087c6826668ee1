#include "collectors/limits/hotspot_memory_collector.h"

namespace jvmpulse {
namespace {

void report_buffer_pools(const BufferPools& pools, HotSpotFigures& figures, Report& report) {
  figures.direct_memory = {pools.direct.capacity, pools.direct.used, pools.direct_limit};
  report.add(kBufferPoolUsed, pools.direct.used, {"direct"});
  report.add(kBufferPoolBuffers, pools.direct.count, {"direct"});
  report.add(kBufferPoolMax, pools.direct_limit, {"direct"});
  if (!pools.mapped) return;
  figures.mapped_bytes = pools.mapped->used;
  report.add(kBufferPoolUsed, pools.mapped->used, {"mapped"});
  report.add(kBufferPoolBuffers, pools.mapped->count, {"mapped"});
}

void report_code_cache(const CodeCache& cache, HotSpotFigures& figures, Report& report) {
  figures.code_cache = {cache.used(), cache.sum_of(&CodeCache::Segment::committed), cache.limit()};
  for (const CodeCache::Segment& segment : cache.segments) {
    report.add(kCodeCacheUsed, segment.used, {segment.name});
    report.add(kCodeCacheCommitted, segment.committed, {segment.name});
    report.add(kCodeCacheMax, segment.max, {segment.name});
  }
}

class HotSpotMemoryCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (!facts.hotspot) return facts.hotspot.problem();
    const HotSpotReading& vm = *facts.hotspot;
    figures.hotspot = {.max_metaspace_bytes = vm.flags.number("MaxMetaspaceSize"),
                       .processors = vm.processors,
                       .flags = vm.flags};
    for (const auto& [flag, value] : vm.flags.values) report.add(kJvmFlag, value, {flag});
    report.add(kJvmProcessors, vm.processors);
    if (vm.buffers) report_buffer_pools(*vm.buffers, figures.hotspot, report);
    if (vm.code_cache) report_code_cache(*vm.code_cache, figures.hotspot, report);
    if (!vm.buffers) return vm.buffers.problem();
    return vm.code_cache ? State::ok() : vm.code_cache.problem();
  }
};

}  // namespace

Plugin hotspot_memory_plugin() {
  return {.name = "vm",
          .summary = "Direct and mapped buffers, the code cache and the JVM's flags. Takes --read-memory.",
          .sources = {&Facts::hotspot},
          .gives = {&Figures::hotspot},
          .metrics = {&kBufferPoolUsed, &kBufferPoolBuffers, &kBufferPoolMax, &kCodeCacheUsed,
                      &kCodeCacheCommitted, &kCodeCacheMax, &kJvmFlag, &kJvmProcessors},
          .make = make_collector<HotSpotMemoryCollector>};
}

}  // namespace jvmpulse
