#include "collectors/sizing/sizing_collector.h"

#include <algorithm>

#include "collectors/sizing/cpu_sizer.h"
#include "collectors/sizing/memory_sizer.h"

namespace jvmpulse {
namespace {

constexpr Nanos kShortestAdviceWindow = std::chrono::seconds(30);
constexpr Nanos kBetweenAdvice = std::chrono::seconds(5);

class SizingCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    if (!facts.process) return facts.process.problem();
    if (!since_) since_ = facts.now;
    cpu_.update(figures, facts.now);
    memory_.update(figures, facts.now);
    const Nanos window = std::min(facts.now - *since_, DailyPeak::kWindow);
    if (window < kShortestAdviceWindow) return State::warming_up();
    if (facts.now >= due_) {
      due_ = facts.now + kBetweenAdvice;
      advice_ = {.cpu_request = cpu_.request(figures),
                 .cpu_limit = cpu_.limit(figures),
                 .heap = memory_.heap(figures)};
      advice_.memory_limit = memory_.memory_limit(figures, advice_.heap);
    }
    advice_.window_seconds = to_seconds(window);
    figures.sizing = advice_;

    const auto bound = [](const AdvisedSize& size) { return size.is_lower_bound ? "lower" : "enough"; };
    report.add(kAdvisedCpu, advice_.cpu_request.value, {"request", bound(advice_.cpu_request)});
    report.add(kAdvisedCpu, advice_.cpu_limit.value, {"limit", bound(advice_.cpu_limit)});
    report.add(kAdvisedMemory, advice_.heap.value, {"heap"});
    report.add(kAdvisedMemory, advice_.memory_limit.value, {"limit"});
    report.add(kAdviceWindow, advice_.window_seconds);
    return State::ok();
  }

 private:
  CpuSizer cpu_;
  MemorySizer memory_;
  std::optional<Nanos> since_;
  Nanos due_{};
  SizingFigures advice_;
};

}  // namespace

Plugin sizing_plugin() {
  return {.name = "sizing",
          .summary = "The CPU request, CPU limit, heap and memory limit that the load has needed.",
          .sources = {&Facts::process},
          .needs = {&Figures::cpu_demand, &Figures::cpu_limits, &Figures::jvm, &Figures::heap,
                    &Figures::heap_outlook, &Figures::pause_stream, &Figures::pauses, &Figures::gc_symptoms,
                    &Figures::memory, &Figures::resources},
          .gives = {&Figures::sizing},
          .metrics = {&kAdvisedCpu, &kAdvisedMemory, &kAdviceWindow},
          .make = make_collector<SizingCollector>};
}

}  // namespace jvmpulse
