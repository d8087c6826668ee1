#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "collectors/heap/heap_room.h"
#include "collectors/heap/heap_trace_collector.h"
#include "collectors/heap/leak_watch.h"
#include "sources/hotspot/trace/heap_growth.h"
#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {
namespace {

using SharedHeapTrace = std::shared_ptr<const HeapTrace>;

double classes_in(const HeapTrace& trace) {
  double classes = 0;
  for (const LoaderUse& use : trace.loaders) classes += use.classes;
  return classes;
}

// What the loaders that have gained most of the new classes, by becoming more, have come to.
enum class NewLoaders : std::uint8_t { kNone, kHeld, kGarbage };

NewLoaders new_loaders_between(const HeapTrace& earlier, const HeapTrace& later) {
  const HeapGrowth growth = growth_between(earlier, later);
  if (growth.loaders.empty()) return NewLoaders::kNone;
  double classes = 0;
  for (const LoaderGrowth& each : growth.loaders) classes += each.classes;
  const LoaderGrowth& first = growth.loaders.front();
  if (first.loaders < 1 || first.classes <= classes / 2 || !first.now.held) return NewLoaders::kNone;
  const auto before = std::ranges::find(earlier.loaders, first.now.name, &LoaderUse::name);
  const double held = *first.now.held - (before == earlier.loaders.end() ? 0 : before->held.value_or(0));
  // A few that are kept among many that are dropped are a leak too.
  constexpr double kLeastShareHeld = 0.1;
  return held >= std::max(1.0, kLeastShareHeld * first.loaders) ? NewLoaders::kHeld : NewLoaders::kGarbage;
}

// Without what the JVM frees when it needs the room, and with paths that lead to what has grown.
ReachableHeap heap_that_can_leak(const HeapTrace& trace, const HeapTrace* earlier) {
  ReachableHeap heap = *trace.reachable;
  heap.bytes -= heap.soft_bytes;
  std::erase_if(heap.holders, [](const HeapHolder& holder) { return holder.is_soft; });
  if (earlier == nullptr) return heap;
  for (const HolderGrowth& grown : growth_between(*earlier, trace).holders) {
    const auto holder = std::ranges::find(heap.holders, grown.now.name, &HeapHolder::name);
    if (holder != heap.holders.end()) *holder = grown.now;
  }
  return heap;
}

class LeaksStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    if (facts.heap_trace.failed_with(Reason::kMemoryNotRead)) {
      *this = {};
      return facts.heap_trace.problem();
    }
    if (facts.heap_trace && *facts.heap_trace && (!latest_ || (*facts.heap_trace)->at > latest_->at))
      take(*facts.heap_trace, facts, figures);
    LeakFigures& leaks = figures.leaks;
    leaks.trace = latest_;
    leaks.past = past_;
    leaks.earlier = earlier();
    leaks.loaders_pile_up = held_loaders_grew_ >= kGrowthsOfAPile;
    leaks.loaders_are_garbage = loaders_are_garbage_;
    watch_.describe(leaks, to_seconds(facts.now));
    return State::ok();
  }

  void keep(StateArchive& archive) override {
    archive.version(1)(watch_, held_loaders_grew_, loaders_are_garbage_);
  }

 private:
  static constexpr std::size_t kMostPastTraces = 6;
  static constexpr int kGrowthsOfAPile = 2;

  void take(const SharedHeapTrace& trace, const Facts& facts, const Figures& figures) {
    constexpr double kClassesAddedAtAStart = 0.02;
    const bool loads_classes =
        latest_ && classes_in(*trace) > (1 + kClassesAddedAtAStart) * classes_in(*latest_);
    const auto limit = heap_room_of(facts, figures).limit;
    if (trace->reachable && limit)
      watch_.add(heap_that_can_leak(*trace, (past_.empty() ? latest_ : earlier()).get()),
                 to_seconds(trace->at), *limit, loads_classes);
    if (latest_) {
      follow_loaders(*latest_, *trace);
      past_.push_back(latest_);
    }
    latest_ = trace;
    if (past_.size() <= kMostPastTraces) return;
    std::vector<double> times;
    times.reserve(past_.size() + 1);
    for (const SharedHeapTrace& each : past_) times.push_back(to_seconds(each->at));
    times.push_back(to_seconds(latest_->at));
    past_.erase(past_.begin() + static_cast<std::ptrdiff_t>(most_crowded(times, 2)));
  }

  void follow_loaders(const HeapTrace& earlier, const HeapTrace& later) {
    if (!later.reachable || classes_in(later) <= classes_in(earlier)) return;
    const NewLoaders loaders = new_loaders_between(earlier, later);
    loaders_are_garbage_ = loaders == NewLoaders::kGarbage;
    held_loaders_grew_ = loaders == NewLoaders::kHeld ? std::min(kGrowthsOfAPile, held_loaders_grew_ + 1) : 0;
  }

  SharedHeapTrace earlier() const {
    constexpr std::size_t kTracesBack = 3;
    if (past_.empty()) return nullptr;
    const auto since = watch_.since();
    if (!since) return past_[past_.size() - std::min(kTracesBack, past_.size())];
    const auto later = std::ranges::upper_bound(
        past_, *since, {}, [](const SharedHeapTrace& each) { return to_seconds(each->at); });
    return later == past_.begin() ? *later : *(later - 1);
  }

  LeakWatch watch_;
  SharedHeapTrace latest_;
  std::vector<SharedHeapTrace> past_;
  int held_loaders_grew_ = 0;  // in so many traces in a row
  bool loaders_are_garbage_ = false;
};

}  // namespace

Plugin leaks_step() {
  return {.name = "leaks",
          .sources = {&Facts::heap_trace, &Facts::jvm_stats},
          .needs = {&Figures::heap, &Figures::pause_stream},
          .gives = {&Figures::leaks},
          .make = make_collector<LeaksStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
