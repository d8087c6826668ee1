#include "findings/checkup_collector.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

// A finding needs two ticks for a rate, and then 3 s to show.
constexpr Nanos kLeastTimeForFindings = std::chrono::milliseconds(2900);

template <typename... Parts>
std::optional<Problem> first_problem_of(const Result<Parts>&... parts) {
  std::optional<Problem> first;
  ((first || parts ? void() : void(first = parts.problem())), ...);
  return first;
}

std::optional<Problem> why_pauses_are_unseen(const Figures& figures) {
  return figures.pause_stream ? figures.pause_stream->blind : figures.pause_stream.problem();
}

std::optional<Problem> why_deadlocks_are_unseen(const Facts& facts, const Figures& figures) {
  if (figures.locks && figures.locks->deadlocked_threads) return std::nullopt;
  return facts.hotspot ? Problem{Reason::kObjectsMoving, "some threads' locks cannot be read"}
                       : facts.hotspot.problem();
}

std::vector<Check> checks_of(const Facts& facts, const Figures& figures) {
  const auto pauses = why_pauses_are_unseen(figures);
  // OpenJ9 publishes nothing of its safepoints, so no setting could bring them in.
  const bool has_safepoints = figures.jvm.vm != "openj9";
  std::vector<Check> checks{
      {"cpu", "CPU use and limits", first_problem_of(facts.process, figures.entitlement)},
      {"threads", "busy threads", first_problem_of(facts.threads)},
      {"gc_pauses", "GC pauses", pauses},
      {"heap", "the heap", facts.jvm_stats ? std::nullopt : pauses},
      {"memory_limit", "the memory limit and swap",
       facts.resources ? first_problem_of(facts.resources->cgroup) : facts.resources.problem()},
      {"file_descriptors", "file descriptors",
       facts.resources ? first_problem_of(facts.resources->file_descriptors) : facts.resources.problem()},
      {"safepoints", "safepoints", first_problem_of(facts.jvm_stats), has_safepoints},
      {"stops", "stops and disk waits", first_problem_of(facts.waits)},
      {"connections", "waiting connections",
       facts.waits ? first_problem_of(facts.waits->accept_queues) : facts.waits.problem()},
      {"deadlocks", "deadlocks", why_deadlocks_are_unseen(facts, figures), false},
  };
  if (figures.jvm.gc.is_concurrent()) {
    // Without a log, only the stalls that set off a cycle are seen.
    checks.push_back({"stalls", "each allocation stall", first_problem_of(facts.gc_log), false});
  }
  return checks;
}

class CheckupCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!since_) since_ = facts.now;
    Checkup& checkup = figures.checkup.emplace(Checkup{.checks = checks_of(facts, figures)});
    bool is_early = facts.now - *since_ < settings.interval + kLeastTimeForFindings;
    bool is_incomplete = false;
    for (const Check& check : checkup.checks) {
      if (!check.problem || !check.matters) continue;
      const ReasonInfo& reason = describe(check.problem->reason);
      (reason.availability == Availability::kWarmingUp ? is_early : is_incomplete) = true;
      report.add(kUnchecked, 1, {check.name, reason.name});
    }
    checkup.verdict = !figures.findings.empty() ? Verdict::kFindings
                      : is_incomplete           ? Verdict::kIncomplete
                      : is_early                ? Verdict::kWarmingUp
                                                : Verdict::kClear;
    if (checkup.verdict == Verdict::kWarmingUp) return State::warming_up();
    report.add(kAllClear, checkup.verdict == Verdict::kClear ? 1 : 0);
    return State::ok();
  }

 private:
  std::optional<Nanos> since_;
};

}  // namespace

Plugin checkup_plugin() {
  return {.name = "checkup",
          .summary = "Whether having no findings is an all-clear, and what could not be checked.",
          .sources = {&Facts::process, &Facts::threads, &Facts::jvm_stats, &Facts::gc_log, &Facts::waits,
                      &Facts::hotspot, &Facts::resources},
          .needs = {&Figures::findings, &Figures::jvm, &Figures::entitlement, &Figures::pause_stream,
                    &Figures::locks},
          .gives = {&Figures::checkup},
          .metrics = {&kAllClear, &kUnchecked},
          .make = make_collector<CheckupCollector>};
}

}  // namespace jvmpulse
