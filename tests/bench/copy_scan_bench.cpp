// The cost of CopyScanWorker::work beside the least that any counting could cost: adding to two counters.
// The argument is the slots per object, which sets how often a worker reports.

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdint>

#include "engines/copy_scan.h"

namespace jvmpulse {
namespace {

struct alignas(64) PlainCounters {
  std::int64_t scanned = 0;
  alignas(16) std::int64_t copied = 0;  // Side by side, GCC joins them in one vector add that is far slower.

  void work(std::int64_t more_scanned, std::int64_t more_copied) {
    scanned += more_scanned;
    copied += more_copied;
  }
};

// The counters live in memory, as in a collector's per-thread state, and the compiler knows no input.
template <typename Counters>
void count_slots(benchmark::State& state, Counters& counters) {
  std::int64_t scanned = state.range(0);
  std::int64_t copied = scanned / 2;
  benchmark::DoNotOptimize(scanned);
  benchmark::DoNotOptimize(copied);
  benchmark::DoNotOptimize(&counters);
  for ([[maybe_unused]] auto step : state) {
    counters.work(scanned, copied);
    benchmark::ClobberMemory();
  }
}

void plain_add(benchmark::State& state) {
  PlainCounters counters;
  count_slots(state, counters);
}

void engine_work(benchmark::State& state, CopyScanEngine* engine) {
  CopyScanWorker worker(*engine);
  count_slots(state, worker);
}

CopyScanLoad load_now() { return {.now = std::chrono::steady_clock::now().time_since_epoch(), .threads = 2}; }

}  // namespace
}  // namespace jvmpulse

int main(int argc, char** argv) {
  jvmpulse::CopyScanEngine engine({.waiting = [] { return 0; }, .load = jvmpulse::load_now});
  engine.begin_cycle();
  for (auto* run : {benchmark::RegisterBenchmark("plain_add", jvmpulse::plain_add),
                    benchmark::RegisterBenchmark("work", jvmpulse::engine_work, &engine)}) {
    run->ArgName("slots")->Arg(1)->Arg(4)->Arg(16)->Threads(1)->Threads(2);
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
