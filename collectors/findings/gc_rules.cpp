#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "collectors/cpu/entitlement_collector.h"
#include "collectors/cpu/process_cpu_collector.h"
#include "collectors/findings/finding_metrics.h"
#include "collectors/findings/readings.h"
#include "collectors/findings/rules.h"
#include "collectors/gc/copy_scan/copy_scan_metrics.h"
#include "collectors/gc/gc_pause_metrics.h"
#include "collectors/jvm/jvm_stats_collector.h"
#include "collectors/threads/threads_collector.h"

namespace jvmpulse {
namespace {

constexpr double kBytesPerMebibyte = 1024 * 1024;
// Of wall time. Pauses that take less are not worth tuning.
constexpr double kLeastTellingShare = 0.01;

std::string rough_duration(double seconds) {
  constexpr double kMinute = 60;
  constexpr double kHour = 60 * kMinute;
  constexpr double kDay = 24 * kHour;
  if (seconds < 2 * kMinute) return fmt::format("{:.0f} s", seconds);
  if (seconds < 2 * kHour) return fmt::format("{:.0f} minutes", seconds / kMinute);
  if (seconds < 2 * kDay) return fmt::format("{:.0f} hours", seconds / kHour);
  return fmt::format("{:.0f} days", seconds / kDay);
}

std::optional<double> heap_limit_of(const Report& report) {
  const auto counted = report.value(kHeapMax);
  return counted ? counted : report.value(kGcHeapLimit);
}

std::string workers_flag(const Report& report, double workers) {
  const bool openj9 =
      report.value(kCopyScanWorkers, {"openj9_verbose"}) || report.value(kCopyScanWorkers, {"openj9_tgc"});
  return fmt::format("{}{:.0f}", openj9 ? "-Xgcthreads" : "-XX:ParallelGCThreads=", std::max(1.0, workers));
}

bool lacks_cpu_for(const Symptoms& symptoms, double workers) {
  const auto usage = symptoms.report.value(kProcessCpuUsage);
  const auto cpus = usable_cpus(symptoms.report);
  const bool crowded = usage && cpus && symptoms.machine_cores &&
                       std::round(*cpus - (*symptoms.machine_cores - *usage)) < workers;
  return crowded || symptoms.report.value(kEntitlement).value_or(workers) < workers;
}

}  // namespace

std::optional<Diagnosis> diagnose_heap_growth(const Symptoms& symptoms) {
  const auto seconds = symptoms.report.value(kHeapExhaustion);
  const auto growth = symptoms.report.value(kHeapGrowth);
  const auto limit = heap_limit_of(symptoms.report);
  if (!seconds || !growth || !limit) return std::nullopt;
  const double per_hour = *growth * 3600 / kBytesPerMebibyte;
  const std::string rate = per_hour < 600 ? fmt::format("{:.1f} MiB an hour", per_hour)
                                          : fmt::format("{:.0f} MiB a minute", per_hour / 60);
  return Diagnosis{
      fmt::format("The heap that survives old collections grows by {}. At that rate the heap of {:.0f} MiB "
                  "is full in about {}.",
                  rate, *limit / kBytesPerMebibyte, rough_duration(*seconds)),
      "Find what grows by comparing two runs of jcmd PID GC.class_histogram, and restart the JVM "
      "before the heap is full."};
}

std::optional<Diagnosis> diagnose_gc_overhead(const Symptoms& symptoms) {
  constexpr double kLeastPausedShare = 0.1;
  constexpr double kLeastGcCpuShare = 0.25;
  constexpr double kCrowdedHeap = 0.7;
  const Report& report = symptoms.report;
  const auto cores = sum_of(report, kThreadCpuUsage, "gc");
  const auto entitlement = report.value(kEntitlement);
  std::vector<std::string> evidence;
  if (symptoms.pauses && symptoms.pauses->paused >= kLeastPausedShare) {
    evidence.push_back(fmt::format("Pauses took {:.0f}% of the time.", 100 * symptoms.pauses->paused));
  }
  if (cores && entitlement && *cores >= kLeastGcCpuShare * *entitlement) {
    evidence.push_back(
        fmt::format("GC threads used {:.2f} of the process's {:.2f} cores.", *cores, *entitlement));
  }
  if (evidence.empty()) return std::nullopt;

  std::string remedy = "Raise -Xmx so that it collects less often.";
  const auto live = report.value(kGcHeapLive);
  if (const auto limit = heap_limit_of(report); live && limit && *live >= kCrowdedHeap * *limit) {
    evidence.push_back(fmt::format("{:.0f} of the heap's {:.0f} MiB survived the last old collection.",
                                   *live / kBytesPerMebibyte, *limit / kBytesPerMebibyte));
    remedy = fmt::format("Try -Xmx{:.0f}m so that the heap is twice its live data.",
                         2 * *live / kBytesPerMebibyte);
  }
  return Diagnosis{fmt::format("{}", fmt::join(evidence, " ")), remedy};
}

std::optional<Diagnosis> diagnose_throttled_pauses(const Symptoms& symptoms) {
  constexpr double kLeastStretchedShare = 1.0 / 3;
  const auto& pauses = symptoms.pauses;
  const auto quota = symptoms.report.value(kCpuLimit, {"quota"});
  if (!pauses || !quota || pauses->throttled < kLeastTellingShare ||
      pauses->throttled < kLeastStretchedShare * pauses->paused) {
    return std::nullopt;
  }
  const double workers = parallel_gc_workers(symptoms.report);
  return Diagnosis{fmt::format("Pauses took {:.0f}% of the time, and about {:.0f}% of that went by while the "
                               "quota of {:.2f} cores held the collector back.",
                               100 * pauses->paused, 100 * pauses->throttled / pauses->paused, *quota),
                   workers > *quota
                       ? fmt::format("Raise the CPU limit to {:.0f}: a core for each GC worker.", workers)
                       : "Raise the CPU limit: the application leaves too little of it for the collector."};
}

std::optional<Diagnosis> diagnose_excess_workers(const Symptoms& symptoms) {
  const auto workers = gc_workers(symptoms.report);
  const auto entitlement = symptoms.report.value(kEntitlement);
  if (!workers || !entitlement || *workers <= std::ceil(*entitlement)) return std::nullopt;
  return Diagnosis{
      fmt::format("{:.0f} GC workers share {:.2f} cores.", *workers, *entitlement),
      fmt::format("Add {} to the JVM's options.", workers_flag(symptoms.report, std::ceil(*entitlement)))};
}

std::optional<Diagnosis> diagnose_starving_workers(const Symptoms& symptoms) {
  constexpr double kMostStarvedRunning = 0.6;
  const auto& pauses = symptoms.pauses;
  const auto workers = symptoms.report.value(kCopyScanWorkers);
  if (!pauses || !workers || pauses->with_team < kLeastTellingShare) return std::nullopt;
  const double running = pauses->team_running / pauses->with_team;
  if (running > kMostStarvedRunning) return std::nullopt;
  const std::string evidence = fmt::format(
      "In copying pauses, {:.0f} GC workers had work for {:.0f}% of their time. Pauses took {:.0f}% of the "
      "time.",
      *workers, 100 * running, 100 * pauses->paused);
  if (lacks_cpu_for(symptoms, *workers)) {
    return Diagnosis{evidence + " There are too few free cores for them all, so they wait for each other.",
                     fmt::format("Add {} to the JVM's options.",
                                 workers_flag(symptoms.report, std::round(*workers * running)))};
  }
  return Diagnosis{
      evidence,
      "More GC threads will not help. Look for a long linked list or queue, which only one worker "
      "can follow, and replace it with one built on arrays."};
}

}  // namespace jvmpulse
