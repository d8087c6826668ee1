// A collector that lacks the CPU to keep up.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "collectors/gc/gc_workers.h"
#include "findings/families.h"
#include "findings/outlook.h"

namespace jvmpulse {
namespace {

// Of wall time. Pauses that take less are not worth tuning.
constexpr double kLeastTellingShare = 0.01;

std::string workers_flag(const Figures& figures, double workers) {
  const bool openj9 = figures.jvm.vm == "openj9";
  return fmt::format("{}{:.0f}", openj9 ? "-Xgcthreads" : "-XX:ParallelGCThreads=", std::max(1.0, workers));
}

Answer judge_gc_pauses_throttled(const Facts& facts, const Figures& figures) {
  constexpr double kLeastStretchedShare = 1.0 / 3;
  if (!figures.entitlement) return figures.entitlement.problem();
  if (is_throttled(figures) && figures.pauses && !figures.pauses->cpu_seconds) {
    return facts.gc_log ? Problem{.reason = Reason::kGcLogLacksCpuTimes} : facts.gc_log.problem();
  }
  const auto& pauses = figures.pause_burden;
  const auto quota = figures.cpu_limits.quota;
  if (!pauses || !quota || pauses->throttled < kLeastTellingShare ||
      pauses->throttled < kLeastStretchedShare * pauses->paused) {
    return Answer::clear();
  }
  const double workers = parallel_gc_workers(figures);
  return Diagnosis{fmt::format("{}, and about {:.0f}% of that went by while the "
                               "quota of {:.2f} cores held the collector back.",
                               pause_share_words(figures), 100 * pauses->throttled / pauses->paused, *quota),
                   workers > *quota
                       ? fmt::format("Raise the CPU limit to {:.0f}: a core for each GC worker.", workers)
                       : "Raise the CPU limit: the application leaves too little of it for the collector."};
}

Answer judge_gc_workers_exceed_cores(const Facts& /*facts*/, const Figures& figures) {
  const auto workers = gc_workers(figures);
  if (!workers || !figures.entitlement) return Answer::clear();
  const double cores = figures.entitlement->cores;
  if (*workers <= std::ceil(cores)) return Answer::clear();
  return Diagnosis{fmt::format("{:.0f} GC workers share {:.2f} cores.", *workers, cores),
                   fmt::format("Add {} to the JVM's options.", workers_flag(figures, std::ceil(cores)))};
}

}  // namespace

std::vector<Rule> gc_capacity_rules() {
  return {
      {.name = "gc_pauses_throttled",
       .title = "GC pauses are stretched by throttling",
       .severity = Severity::kWarning,
       .check = Check{"throttled_pauses", "throttling in GC pauses"},
       .meaning = "Throttling makes up a third of the pause time, and 1% of all time. This needs a GC log "
                  "with CPU times.",
       .advice = "Allow a core for each GC worker.",
       .topics = {Topic::kThrottling, Topic::kLongestPause},
       .sources = {&Facts::gc_log},
       .needs = {&Figures::pause_burden, &Figures::pauses, &Figures::entitlement, &Figures::cpu_limits,
                 &Figures::threads, &Figures::throttling},
       .judge = judge_gc_pauses_throttled},
      {.name = "gc_workers_exceed_cores",
       .title = "More GC workers than cores",
       .severity = Severity::kInfo,
       .check = kPausesCheck,
       .meaning = "There are more GC workers than cores, rounded up.",
       .advice = "Set -XX:ParallelGCThreads to the number of cores.",
       .needs = {&Figures::pauses, &Figures::threads, &Figures::entitlement, &Figures::jvm},
       .judge = judge_gc_workers_exceed_cores},
  };
}

}  // namespace jvmpulse
