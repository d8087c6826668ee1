#include "collectors/limits/hotspot_memory_collector.h"

namespace jvmpulse {
namespace {

// A JVM with a full code cache frees some of it, and mostly compiles again within seconds.
constexpr Nanos kCompilerStopCountsAfter = std::chrono::seconds(20);

void report_buffer_pools(const BufferPools& pools, HotSpotFigures& figures, Report& report) {
  report.add(kBufferPoolUsed, pools.direct.used, {"direct"});
  report.add(kBufferPoolBuffers, pools.direct.count, {"direct"});
  report.add(kBufferPoolMax, pools.direct_limit, {"direct"});
  if (!pools.mapped) return;
  figures.mapped_bytes = pools.mapped->used;
  report.add(kBufferPoolUsed, pools.mapped->used, {"mapped"});
  report.add(kBufferPoolBuffers, pools.mapped->count, {"mapped"});
}

// Either figure alone may say that little is used while the other is about to run out.
Result<MemoryUse> direct_memory_of(const HotSpotReading& vm) {
  if (!vm.buffers) return vm.buffers.problem();
  if (!vm.netty) return vm.netty.problem();
  const MemoryUse jdk{vm.buffers->direct.capacity, vm.buffers->direct.used, vm.buffers->direct_limit};
  const std::optional<NettyPool>& netty = *vm.netty;
  if (!netty) return jdk;
  const bool is_fuller =
      netty->limit && jdk.max ? netty->share() > jdk.used / *jdk.max : netty->used > jdk.used;
  return is_fuller ? MemoryUse{netty->used, netty->used, netty->limit} : jdk;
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
    if (const auto netty = vm.netty.optional().value_or(std::nullopt)) {
      report.add(kBufferPoolUsed, netty->used, {"netty"});
      report.add(kBufferPoolMax, netty->limit, {"netty"});
    }
    const auto compiler = figures.hotspot.compiler = lasting_state_of(vm.compiler, facts.now);
    if (compiler) {
      report.add(kCompilerDisabled,
                 *compiler == CompilerState::kStopped || *compiler == CompilerState::kOff ? 1 : 0);
    }
    const auto direct = direct_memory_of(vm);
    figures.hotspot.direct_memory = direct.optional();
    if (!direct) return figures.hotspot.direct_memory_unread.emplace(direct.problem());
    return vm.code_cache ? State::ok() : vm.code_cache.problem();
  }

 private:
  Result<CompilerState> lasting_state_of(const Result<CompilerState>& state, Nanos now) {
    if (!state) return state;
    if (*state != CompilerState::kStopped) {
      stopped_since_.reset();
      has_seen_it_run_ = true;
      return state;
    }
    if (!stopped_since_) stopped_since_ = now;
    if (now - *stopped_since_ >= kCompilerStopCountsAfter) return state;
    if (has_seen_it_run_) return CompilerState::kOn;
    return Problem{Reason::kFirstSample, "the compiler is stopped, and may yet start again"};
  }

  std::optional<Nanos> stopped_since_;
  bool has_seen_it_run_ = false;
};

}  // namespace

Plugin hotspot_memory_plugin() {
  return {.name = "vm",
          .summary = "Direct and mapped buffers, the code cache, the compiler and the JVM's flags.",
          .sources = {&Facts::hotspot},
          .gives = {&Figures::hotspot},
          .metrics = {&kBufferPoolUsed, &kBufferPoolBuffers, &kBufferPoolMax, &kCodeCacheUsed,
                      &kCodeCacheCommitted, &kCodeCacheMax, &kCompilerDisabled, &kJvmFlag, &kJvmProcessors},
          .make = make_collector<HotSpotMemoryCollector>};
}

}  // namespace jvmpulse
