#include "collectors/sizing/sizing_collector.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/format.h"
#include "collectors/sizing/cpu_sizer.h"
#include "collectors/sizing/memory_sizer.h"
#include "collectors/state_archive.h"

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
    // The wall clock may jump, but only it can date the peaks of another boot.
    if (!wall_clock_lead_) wall_clock_lead_ = facts.wall_time - facts.now;
    const PeakTime time{facts.now + *wall_clock_lead_, settings.longest_advice_window};
    if (figures.cpu_demand) own_seconds_ = figures.cpu_demand->load_seconds;
    const double window = earlier_seconds_ + own_seconds_;
    const double needed = to_seconds(settings.least_advice_window);
    memory_.update(figures, time);
    cpu_.update(figures, own_seconds_ >= needed, time);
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
    advice_.window_seconds = std::min(window, to_seconds(settings.longest_advice_window));
    figures.sizing = advice_;

    const auto bound = [](const AdvisedSize& size) { return size.is_lower_bound ? "lower" : "enough"; };
    report.add(kAdvisedCpu, advice_.cpu_request.value, {"request", bound(advice_.cpu_request)});
    report.add(kAdvisedCpu, advice_.cpu_limit.value, {"limit", bound(advice_.cpu_limit)});
    report.add(kAdvisedMemory, advice_.heap.value, {"heap"});
    report.add(kAdvisedMemory, advice_.memory_limit.value, {"limit"});
    report.add(kAdviceWindow, advice_.window_seconds);
    return State::ok();
  }

  void keep(StateArchive& archive) override {
    archive.version(1)(cpu_, memory_, earlier_seconds_, own_seconds_);
  }

  void keep_for_service(StateArchive& archive) override {
    CpuSizer cpu = cpu_;
    MemoryPeaks memory = memory_.to_pass_on();
    double seconds = earlier_seconds_ + (cpu_.has_seen_load() ? own_seconds_ : 0);
    archive.version(1)(cpu, memory, seconds);
    if (!archive.is_restoring()) return;
    archive.finish();
    cpu_.add(cpu);
    memory_.inherit(memory);
    earlier_seconds_ = std::max(earlier_seconds_, seconds);
  }

 private:
  std::optional<Nanos> wall_clock_lead_;
  // For which the load was watched: in the service's earlier processes, and in this one.
  double earlier_seconds_ = 0;
  double own_seconds_ = 0;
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
