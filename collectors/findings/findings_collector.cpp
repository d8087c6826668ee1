#include "collectors/findings/findings_collector.h"

#include <array>
#include <utility>

#include "collectors/findings/rules.h"

namespace jvmpulse {
namespace {

struct FindingRow {
  std::string_view name;
  std::string_view title;
  Rule* rule;
};

// Most urgent first.
constexpr auto kFindingRows = std::to_array<FindingRow>({
    {"heap_growing", "The live heap is growing toward its maximum", diagnose_heap_growth},
    {"gc_overhead", "Garbage collection takes too large a share", diagnose_gc_overhead},
    {"cpu_throttled", "Throttled by its CPU quota", diagnose_throttling},
    {"gc_pauses_throttled", "GC pauses are stretched by throttling", diagnose_throttled_pauses},
    {"cpu_contended", "Waiting for CPU that others use", diagnose_contention},
    {"thread_pinned", "One thread is at its limit while cores are free", diagnose_pinned_thread},
    {"gc_workers_exceed_cores", "More GC workers than cores", diagnose_excess_workers},
    {"gc_workers_starving", "GC workers are starving", diagnose_starving_workers},
    {"jit_warmup", "JIT compilation dominates", diagnose_jit_warmup},
});

// Follows a rule's answers, but only once they have lasted.
class SteadyDiagnosis {
 public:
  const std::optional<Diagnosis>& update(std::optional<Diagnosis> answer, Nanos now) {
    if (answer.has_value() == shown_.has_value()) {
      differs_since_.reset();
    } else {
      if (!differs_since_) differs_since_ = now;
      if (now - *differs_since_ < (shown_ ? kTimeToClear : kTimeToShow)) return shown_;
      differs_since_.reset();
    }
    shown_ = std::move(answer);
    return shown_;
  }

 private:
  // A little under 3 and 10 s, so that the jitter of ticks does not decide.
  static constexpr Nanos kTimeToShow = std::chrono::milliseconds(2900);
  static constexpr Nanos kTimeToClear = std::chrono::milliseconds(9900);

  std::optional<Diagnosis> shown_;
  std::optional<Nanos> differs_since_;
};

class FindingsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures, Report& report) override {
    for (std::size_t index = 0; index < kFindingRows.size(); ++index) {
      const FindingRow& row = kFindingRows[index];
      if (const auto& diagnosis = diagnoses_[index].update(row.rule(figures), facts.now)) {
        figures.findings.push_back({row.name, row.title, diagnosis->evidence, diagnosis->remedy});
        report.add(kFinding, 1, {row.name});
      }
    }
    return State::ok();
  }

 private:
  std::array<SteadyDiagnosis, kFindingRows.size()> diagnoses_;
};

}  // namespace

Plugin findings_plugin() {
  return {.name = "findings",
          .summary = "Why the JVM is slow, from the other collectors' figures.",
          .needs = {&Figures::machine, &Figures::jvm, &Figures::cpu, &Figures::cpu_limits,
                    &Figures::entitlement, &Figures::throttling, &Figures::threads, &Figures::heap,
                    &Figures::heap_outlook, &Figures::pauses, &Figures::copy_scan, &Figures::pause_burden},
          .gives = {&Figures::findings},
          .metrics = {&kFinding},
          .make = make_collector<FindingsCollector>};
}

}  // namespace jvmpulse
