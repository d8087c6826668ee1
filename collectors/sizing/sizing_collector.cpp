#include "collectors/sizing/sizing_collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/format.h"
#include "collectors/sizing/cpu_sizer.h"
#include "collectors/sizing/memory_sizer.h"

namespace jvmpulse {
namespace {

constexpr Nanos kBetweenAdvice = std::chrono::seconds(5);

SizingFigures no_advice(double window, double needed) {
  std::string reason = "It has been idle, so the sizes for its load are not known.";
  if (window < needed) {
    reason =
        fmt::format("Advice comes when its load has been watched for {} after start-up.", time_span(needed));
  }
  return {.window_seconds = window, .no_advice = std::move(reason)};
}

class SizingCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.process) return facts.process.problem();
    const double window = figures.cpu_demand ? figures.cpu_demand->load_seconds : 0;
    const double needed = to_seconds(settings.least_advice_window);
    memory_.update(figures, facts.now);
    if (figures.cpu_demand && window >= needed) cpu_.update(*figures.cpu_demand, facts.now);
    if (window < needed || !cpu_.has_worked()) {
      due_ = {};
      figures.sizing = no_advice(window, needed);
      return Problem{.reason = Reason::kLoadNotSeen};
    }
    if (facts.now >= due_) {
      due_ = facts.now + kBetweenAdvice;
      advice_ = {.cpu_request = cpu_.request(figures),
                 .cpu_limit = cpu_.limit(figures),
                 .heap = memory_.heap(figures)};
      advice_.memory_limit = memory_.memory_limit(figures, advice_.heap);
    }
    advice_.window_seconds = std::min(window, to_seconds(DailyPeak::kWindow));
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
                    &Figures::memory, &Figures::resources, &Figures::life},
          .gives = {&Figures::sizing},
          .metrics = {&kAdvisedCpu, &kAdvisedMemory, &kAdviceWindow},
          .make = make_collector<SizingCollector>};
}

}  // namespace jvmpulse
