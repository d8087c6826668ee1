#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "collectors/gc/gc_workers.h"
#include "findings/rules.h"

namespace jvmpulse {
namespace {

// Of wall time. Pauses that take less are not worth tuning.
constexpr double kLeastTellingShare = 0.01;

std::string workers_flag(const Figures& figures, double workers) {
  const bool openj9 = figures.jvm.vm == "openj9";
  return fmt::format("{}{:.0f}", openj9 ? "-Xgcthreads" : "-XX:ParallelGCThreads=", std::max(1.0, workers));
}

bool lacks_cpu_for(const Figures& figures, double workers) {
  if (figures.entitlement && figures.entitlement->cores < workers) return true;
  const auto cpus = figures.cpu_limits.usable_cpus;
  if (!figures.cpu || !cpus || !figures.machine || !figures.machine->usage_cores) return false;
  return std::round(*cpus - (*figures.machine->usage_cores - figures.cpu->usage_cores)) < workers;
}

}  // namespace

std::optional<Diagnosis> diagnose_throttled_pauses(const Figures& figures) {
  constexpr double kLeastStretchedShare = 1.0 / 3;
  const auto& pauses = figures.pause_burden;
  const auto quota = figures.cpu_limits.quota;
  if (!pauses || !quota || pauses->throttled < kLeastTellingShare ||
      pauses->throttled < kLeastStretchedShare * pauses->paused) {
    return std::nullopt;
  }
  const double workers = parallel_gc_workers(figures);
  return Diagnosis{fmt::format("Pauses took {:.0f}% of the time, and about {:.0f}% of that went by while the "
                               "quota of {:.2f} cores held the collector back.",
                               100 * pauses->paused, 100 * pauses->throttled / pauses->paused, *quota),
                   workers > *quota
                       ? fmt::format("Raise the CPU limit to {:.0f}: a core for each GC worker.", workers)
                       : "Raise the CPU limit: the application leaves too little of it for the collector."};
}

std::optional<Diagnosis> diagnose_excess_workers(const Figures& figures) {
  const auto workers = gc_workers(figures);
  if (!workers || !figures.entitlement) return std::nullopt;
  const double cores = figures.entitlement->cores;
  if (*workers <= std::ceil(cores)) return std::nullopt;
  return Diagnosis{fmt::format("{:.0f} GC workers share {:.2f} cores.", *workers, cores),
                   fmt::format("Add {} to the JVM's options.", workers_flag(figures, std::ceil(cores)))};
}

std::optional<Diagnosis> diagnose_starving_workers(const Figures& figures) {
  constexpr double kMostStarvedRunning = 0.6;
  const auto& pauses = figures.pause_burden;
  if (!figures.copy_scan) return std::nullopt;
  const auto& workers = figures.copy_scan->newest.workers;
  if (!pauses || !workers || pauses->with_team < kLeastTellingShare) return std::nullopt;
  const double running = pauses->team_running / pauses->with_team;
  if (running > kMostStarvedRunning) return std::nullopt;
  const std::string evidence = fmt::format(
      "In copying pauses, {:.0f} GC workers had work for {:.0f}% of their time. Pauses took {:.0f}% of the "
      "time.",
      *workers, 100 * running, 100 * pauses->paused);
  if (lacks_cpu_for(figures, *workers)) {
    return Diagnosis{
        evidence + " There are too few free cores for them all, so they wait for each other.",
        fmt::format("Add {} to the JVM's options.", workers_flag(figures, std::round(*workers * running)))};
  }
  return Diagnosis{
      evidence,
      "More GC threads will not help. Look for a long linked list or queue, which only one worker "
      "can follow, and replace it with one built on arrays."};
}

}  // namespace jvmpulse
