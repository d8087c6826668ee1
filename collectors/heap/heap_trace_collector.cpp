#include "collectors/heap/heap_trace_collector.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "base/text.h"
#include "collectors/heap/trace_pace.h"
#include "sources/hotspot/trace/heap_trace.h"

namespace jvmpulse {
namespace {

// No trace is awaited where the memory is closed, though none may have been tried.
Problem why_untraced(const Facts& facts) {
  if (!facts.heap_trace) return facts.heap_trace.problem();
  if (facts.hotspot || facts.hotspot.failed_with(Reason::kNotRead)) return {.reason = Reason::kAwaitingTrace};
  return facts.hotspot.problem();
}

class HeapTraceCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (facts.heap_trace.failed_with(Reason::kMemoryNotRead) ||
        facts.heap_trace.failed_with(Reason::kNotRead))
      return facts.heap_trace.problem();
    const HeapTrace* trace = figures.leaks.trace.get();
    if (trace != nullptr && trace->at != taken_at_) take(*trace, facts, figures);
    if (pace_.is_due(facts, figures)) figures.requests.emplace_back(&Facts::heap_trace);
    figures.leaks.awaits_trace = pace_.is_overdue(facts);
    figures.is_in_doubt |= facts.heap_trace && pace_.is_pressing();
    if (trace == nullptr) return why_untraced(facts);

    report.add(kHeapTraces, traces_);
    report.add(kHeapTraceCpu, to_seconds(cost_));
    report.add(kHeapTraceAge, to_seconds(std::max(facts.now - trace->at, Nanos{})));
    if (!trace->reachable) return trace->reachable.problem();
    report.add(kHeapTraced, trace->reachable->bytes);
    report.add(kHeapTraceCoverage, trace->coverage);
    for (const Labelled& holder : largest_) report.add(kHeapHolder, holder.bytes, {holder.label});
    // A trace that a collection disturbed is simply taken again.
    const bool failed = !facts.heap_trace &&
                        describe(facts.heap_trace.problem().reason).availability != Availability::kWarmingUp;
    return failed ? facts.heap_trace.problem() : State::ok();
  }

 private:
  struct Labelled {
    std::string label;
    double bytes = 0;
  };

  void take(const HeapTrace& trace, const Facts& facts, const Figures& figures) {
    constexpr std::size_t kExportedHolders = 10;
    constexpr std::size_t kLongestLabel = 200;
    taken_at_ = trace.at;
    ++traces_;
    cost_ += trace.cost;
    pace_.note_trace(trace, facts, figures);
    largest_.clear();
    if (!trace.reachable) return;
    for (const HeapHolder& holder : trace.reachable->holders) {
      std::string label = printable(holder.name.substr(0, kLongestLabel));
      const auto same = std::ranges::find(largest_, label, &Labelled::label);
      if (same != largest_.end()) {
        same->bytes += holder.bytes;
      } else if (largest_.size() < kExportedHolders) {
        largest_.push_back({std::move(label), holder.bytes});
      }
    }
  }

  TracePace pace_;
  std::optional<Nanos> taken_at_;
  double traces_ = 0;
  Nanos cost_{};
  std::vector<Labelled> largest_;
};

}  // namespace

Plugin heap_trace_plugin() {
  return {.name = "heap_trace",
          .summary = "What is reachable in the heap, and what holds it, from traces that it takes as needed.",
          .sources = {&Facts::heap_trace, &Facts::hotspot},
          .needs = {&Figures::leaks, &Figures::heap, &Figures::heap_outlook, &Figures::resources,
                    &Figures::gc_symptoms, &Figures::native},
          .metrics = {&kHeapTraced, &kHeapHolder, &kHeapTraceCoverage, &kHeapTraceAge, &kHeapTraces,
                      &kHeapTraceCpu},
          .make = make_collector<HeapTraceCollector>};
}

}  // namespace jvmpulse
