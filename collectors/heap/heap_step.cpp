#include <cmath>

#include "collectors/heap/heap_outlook_collector.h"

namespace jvmpulse {
namespace {

class HeapStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    HeapFigures& heap = figures.heap;
    if (facts.jvm_stats && facts.jvm_stats->heap) {
      if (!std::isnan(facts.jvm_stats->heap->used)) heap.used = facts.jvm_stats->heap->used;
      heap.used_lags = facts.jvm_stats->heap_use_lags;
      heap.max = facts.jvm_stats->heap->max;
      for (const HeapPool& pool : facts.jvm_stats->pools) {
        if (pool.name == "old") heap.old_max = pool.use.max;
        if (pool.name == "eden") heap.eden_committed = pool.use.committed;
      }
    }
    if (!heap.max && facts.gc_log) heap.max = facts.gc_log->info.max_heap_bytes;
    if (!heap.max && facts.options) heap.max = facts.options->max_heap;
    return State::ok();
  }
};

}  // namespace

Plugin heap_step() {
  return {.name = "heap",
          .sources = {&Facts::jvm_stats, &Facts::gc_log, &Facts::options},
          .gives = {&Figures::heap},
          .make = make_collector<HeapStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
