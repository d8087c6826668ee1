// Why the collector runs so much. Each cause has its own remedy, and a larger heap helps only with some.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/format.h"
#include "findings/families.h"
#include "findings/outlook.h"

namespace jvmpulse {
namespace {

constexpr Check kStallsCheck{"stalls", "allocation stalls"};
constexpr double kCrowdedHeap = 0.7;

constexpr std::array kTriggersWithARemedy = {GcTrigger::kExplicit, GcTrigger::kTool, GcTrigger::kMetaspace,
                                             GcTrigger::kHumongous, GcTrigger::kGcLocker};

// What shows that collection takes too large a share; empty if it does not.
std::string overhead_evidence(const Figures& figures) {
  constexpr double kLeastPausedShare = 0.1;
  constexpr double kLeastGcCpuShare = 0.25;
  std::optional<double> cores;
  if (figures.threads) cores = figures.threads->cores(Role::kGc);
  const auto& entitlement = figures.entitlement;
  std::vector<std::string> evidence;
  if (figures.pause_burden && figures.pause_burden->paused >= kLeastPausedShare) {
    evidence.push_back(pause_share_words(figures) + '.');
  }
  if (cores && entitlement && *cores >= kLeastGcCpuShare * entitlement->cores) {
    evidence.push_back(
        fmt::format("GC threads used {:.2f} of the process's {:.2f} cores.", *cores, entitlement->cores));
  }
  return evidence.empty() ? "" : fmt::format("{}", fmt::join(evidence, " "));
}

// What the tallies cover.
std::string tallied_time(const GcSymptoms& symptoms, double least_seconds = 0) {
  return symptoms.is_timed ? time_span(std::max(least_seconds, symptoms.window_seconds)) : "this log";
}

bool dominates(const GcSymptoms& symptoms, GcTrigger trigger) {
  GcTally all;
  for (const GcTally& tally : symptoms.collections) {
    all.count += tally.count;
    all.seconds += tally.seconds;
  }
  const GcTally& own = symptoms.of(trigger);
  return own.count > 0 && (2 * own.count > all.count || 2 * own.seconds > all.seconds);
}

std::string recurrence_evidence(const Recurrence& recurrence) {
  return fmt::format("a full collection every {}, which stops the application for {}",
                     time_span(recurrence.every_seconds), time_span(recurrence.mean_seconds));
}

// `cause` is the subject of the sentence. The evidence is empty unless those collections are many or costly.
std::optional<Diagnosis> blame(const Figures& figures, GcTrigger trigger, const char* cause,
                               std::string remedy) {
  constexpr double kFewestIfCostly = 3;
  constexpr double kFewestIfCheap = 8;
  const auto& symptoms = figures.gc_symptoms.now;
  const GcTally& tally = symptoms->of(trigger);
  if (tally.count >= kFewestIfCostly && dominates(*symptoms, trigger)) {
    if (const std::string cost = overhead_evidence(figures); !cost.empty() || tally.count >= kFewestIfCheap) {
      return Diagnosis{fmt::format("{} set off {} in {}, with {} of pauses.{}{}", cause,
                                   counted(tally.count, "collection"), tallied_time(*symptoms),
                                   time_span(tally.seconds), cost.empty() ? "" : " ", cost),
                       std::move(remedy)};
    }
  }
  const auto& recurrence = symptoms->recurrence_of(trigger);
  if (!recurrence) return std::nullopt;
  return Diagnosis{fmt::format("{} set off {}.", cause, recurrence_evidence(*recurrence)), std::move(remedy)};
}

// A collector that is out of room blames whichever allocation came next.
bool may_blame(const Figures& figures, GcTrigger trigger) {
  const auto& symptoms = figures.gc_symptoms.now;
  return symptoms && !symptoms->full_heap &&
         (symptoms->of(trigger).count > 0 || symptoms->recurrence_of(trigger));
}

// Adds what is known of the live data, and answers with a heap that fits it, if this one does not.
std::optional<std::string> larger_heap(const Figures& figures, std::string& evidence) {
  const auto live = figures.gc_symptoms.now ? figures.gc_symptoms.now->live_bytes : std::nullopt;
  const auto limit = figures.heap.max;
  if (!live || !limit || *live < kCrowdedHeap * *limit) return std::nullopt;
  evidence += fmt::format(" {} of the heap's {} survived the last old collection.", in_mebibytes(*live),
                          in_mebibytes(*limit));
  return fmt::format("Try {} so that the heap is twice its live data.", heap_flag(2 * *live));
}

// It names no flag that the JVM has already.
std::string explicit_gc_remedy(const Facts& facts, const JvmDescription& jvm) {
  const bool may_go_concurrent = jvm.gc == GcKind::kG1 && !has_switch(facts, "ExplicitGCInvokesConcurrent");
  return fmt::format(
      "Remove the call, or add {} to the JVM's options. The JDK itself calls it when direct buffers reach "
      "their limit, so rule that out first.",
      jvm.vm == "openj9"  ? "-Xdisableexplicitgc"
      : may_go_concurrent ? "-XX:+ExplicitGCInvokesConcurrent"
                          : "-XX:+DisableExplicitGC");
}

Answer judge_explicit_gc(const Facts& facts, const Figures& figures) {
  if (may_blame(figures, GcTrigger::kExplicit)) {
    if (auto diagnosis =
            blame(figures, GcTrigger::kExplicit, "System.gc()", explicit_gc_remedy(facts, figures.jvm)))
      return diagnosis;
  }
  if (!may_blame(figures, GcTrigger::kTool)) return clear_if_pauses_are_read(figures);
  return blame(figures, GcTrigger::kTool, "A tool, such as jcmd, jmap or a profiler,",
               "Stop the job that asks this JVM for collections, heap dumps or class histograms.");
}

Answer judge_metaspace_gc(const Facts& facts, const Figures& figures) {
  if (!may_blame(figures, GcTrigger::kMetaspace)) return clear_if_pauses_are_read(figures);
  return blame(
      figures, GcTrigger::kMetaspace, "The metaspace",
      fmt::format("Raise -XX:MetaspaceSize, and any -XX:MaxMetaspaceSize. If it goes on, classes are being "
                  "generated: {} shows by what.",
                  way_to_see_heap(facts, "VM.classloader_stats")));
}

Answer judge_humongous_allocation(const Facts& /*facts*/, const Figures& figures) {
  if (!may_blame(figures, GcTrigger::kHumongous)) return clear_if_pauses_are_read(figures);
  return blame(figures, GcTrigger::kHumongous, "Objects of half a G1 region or more",
               "Raise -XX:G1HeapRegionSize to over twice the size of those arrays, or reuse them.");
}

Answer judge_gc_locker(const Facts& /*facts*/, const Figures& figures) {
  if (!may_blame(figures, GcTrigger::kGcLocker)) return clear_if_pauses_are_read(figures);
  return blame(
      figures, GcTrigger::kGcLocker,
      "Native code that holds arrays, and so makes allocating threads wait (the GCLocker),",
      "Give the native code smaller pieces; it is usually compression. G1 from JDK 22 does not wait.");
}

Answer judge_gc_overhead(const Facts& /*facts*/, const Figures& figures) {
  constexpr double kCriticalPausedShare = 0.5;
  std::string evidence = overhead_evidence(figures);
  if (evidence.empty()) return clear_if_pauses_are_read(figures);
  if (const auto& symptoms = figures.gc_symptoms.now) {
    const auto explains = [&](GcTrigger trigger) { return dominates(*symptoms, trigger); };
    if (symptoms->full_heap || std::ranges::any_of(kTriggersWithARemedy, explains)) return Answer::clear();
    if (symptoms->may_fall_behind) return Answer::clear();  // allocation_stalls speaks for it
  }
  // A pause that has not ended has no cause yet.
  if (figures.stops && figures.stops->stop && figures.stops->stop->seconds >= 1) return Answer::clear();
  std::string remedy = larger_heap(figures, evidence).value_or("Raise -Xmx so that it collects less often.");
  const bool barely_runs = figures.pause_burden && figures.pause_burden->paused >= kCriticalPausedShare;
  return Diagnosis{std::move(evidence), std::move(remedy), "",
                   barely_runs ? Severity::kCritical : Severity::kWarning};
}

Answer judge_full_gc_recurring(const Facts& facts, const Figures& figures) {
  if (!may_blame(figures, GcTrigger::kOrdinary)) return clear_if_pauses_are_read(figures);
  const GcSymptoms& symptoms = *figures.gc_symptoms.now;
  const auto& recurrence = symptoms.recurrence_of(GcTrigger::kOrdinary);
  if (!recurrence) return Answer::clear();
  if (recurrence->every_seconds < symptoms.window_seconds && judge_gc_overhead(facts, figures).diagnosis)
    return Answer::clear();
  std::string evidence =
      fmt::format("The old generation keeps filling: there is {}.", recurrence_evidence(*recurrence));
  const bool has_no_other_way = figures.jvm.gc.collects_old_in_one_pause();
  std::string remedy =
      larger_heap(figures, evidence)
          .value_or(has_no_other_way
                        ? "Switch to -XX:+UseG1GC, which collects old objects without a long stop."
                        : "Raise -Xmx: the collector runs out of room before it has finished.");
  return Diagnosis{std::move(evidence), std::move(remedy)};
}

Answer judge_allocation_stalls(const Facts& facts, const Figures& figures) {
  constexpr double kLeastStalledSeconds = 0.05;
  constexpr double kLeastPacedSeconds = 0.5;
  if (!figures.gc_symptoms.now) return clear_if_heap_is_read(facts, figures);
  const GcSymptoms& symptoms = *figures.gc_symptoms.now;
  std::vector<std::string> signs;
  if (symptoms.stalls.seconds >= kLeastStalledSeconds) {
    signs.push_back(fmt::format("threads waited for memory {}, for {} in all and {} at the longest",
                                counted(symptoms.stalls.count, "time"), time_span(symptoms.stalls.seconds),
                                time_span(symptoms.longest_stall_seconds)));
  }
  if (symptoms.paced_seconds >= kLeastPacedSeconds) {
    signs.push_back(
        fmt::format("the pacer held threads back for {} in all", time_span(symptoms.paced_seconds)));
  }
  if (symptoms.degenerated.count > 0) {
    signs.push_back(fmt::format("{} had to be finished in a pause, of {} in all",
                                counted(symptoms.degenerated.count, "cycle"),
                                time_span(symptoms.degenerated.seconds)));
  }
  if (const double cycles = symptoms.of(GcTrigger::kStall).count; signs.empty() && cycles >= 2) {
    signs.push_back(
        fmt::format("at least {} began only when a thread had found no memory", counted(cycles, "cycle")));
  }
  if (symptoms.full_heap) return Answer::clear();
  if (signs.empty() && symptoms.may_fall_behind)
    return facts.gc_log ? Problem{.reason = Reason::kTooLittleLogDetail} : facts.gc_log.problem();
  if (signs.empty()) return Answer::clear();

  return Diagnosis{
      fmt::format("In {}, {}.", tallied_time(symptoms, 1), fmt::join(signs, "; ")),
      is_throttled(figures)
          ? "Raise the CPU limit: the collector works beside the application, and is throttled with it."
          : fmt::format("{}, so that the free memory lasts until a cycle has ended.",
                        figures.heap.max ? "Try " + heap_flag(2 * *figures.heap.max) : "Raise -Xmx")};
}

}  // namespace

Answer clear_if_pauses_are_read(const Figures& figures) {
  if (!figures.pause_stream) return figures.pause_stream.problem();
  return figures.pause_stream->blind ? *figures.pause_stream->blind : Answer::clear();
}

std::vector<Rule> gc_causes_rules() {
  return {
      {.name = "allocation_stalls",
       .title = "Threads wait for the collector to free memory",
       .severity = Severity::kWarning,
       .check = kStallsCheck,
       .meaning = "ZGC or Shenandoah does not keep up: threads stalled for 50 ms, were paced for 0.5 s, or a "
                  "cycle ended in a pause.",
       .advice = "Raise -Xmx, or the CPU limit if it is throttled.",
       .topics = {Topic::kStalls},
       .sources = {&Facts::jvm_stats},
       .needs = {&Figures::gc_symptoms, &Figures::pause_stream, &Figures::heap, &Figures::throttling},
       .judge = judge_allocation_stalls,
       .timing = Timing::kAlongLog},
      {.name = "explicit_gc",
       .title = "Collections are being asked for",
       .severity = Severity::kWarning,
       .check = kPausesCheck,
       .meaning = "`System.gc()` or a tool sets off most collections.",
       .advice = "Remove the call, or stop the tool.",
       .topics = {Topic::kPauseShare},
       .sources = {&Facts::options},
       .needs = {&Figures::gc_symptoms, &Figures::pause_burden, &Figures::pause_stream, &Figures::threads,
                 &Figures::entitlement, &Figures::jvm},
       .judge = judge_explicit_gc,
       .timing = Timing::kAlongLog},
      {.name = "metaspace_gc",
       .title = "Class loading sets off collections",
       .severity = Severity::kWarning,
       .check = kPausesCheck,
       .meaning = "The metaspace sets off most collections.",
       .advice = "Raise -XX:MetaspaceSize, and find what generates classes.",
       .sources = {&Facts::heap_trace},
       .needs = {&Figures::gc_symptoms, &Figures::pause_burden, &Figures::pause_stream, &Figures::threads,
                 &Figures::entitlement},
       .judge = judge_metaspace_gc,
       .timing = Timing::kAlongLog},
      {.name = "humongous_allocation",
       .title = "Very large objects set off collections",
       .severity = Severity::kWarning,
       .check = kPausesCheck,
       .meaning = "Objects of half a G1 region or more set off most collections.",
       .advice = "Raise -XX:G1HeapRegionSize.",
       .needs = {&Figures::gc_symptoms, &Figures::pause_burden, &Figures::pause_stream, &Figures::threads,
                 &Figures::entitlement},
       .judge = judge_humongous_allocation,
       .timing = Timing::kAlongLog},
      {.name = "gc_locker",
       .title = "Native code holds up collections",
       .severity = Severity::kWarning,
       .check = kPausesCheck,
       .meaning = "Native code that holds arrays delays collections, and threads that allocate wait for it.",
       .advice = "Give that code smaller pieces.",
       .needs = {&Figures::gc_symptoms, &Figures::pause_burden, &Figures::pause_stream, &Figures::threads,
                 &Figures::entitlement},
       .judge = judge_gc_locker,
       .timing = Timing::kAlongLog},
      {.name = "gc_overhead",
       .title = "Garbage collection takes too large a share",
       .severity = Severity::kWarning,
       .check = kPausesCheck,
       .meaning = "Pauses take 10% of the time, or GC threads 25% of the cores, and no other finding "
                  "explains it. It is `critical` once pauses take half the time.",
       .advice = "Raise -Xmx.",
       .topics = {Topic::kPauseShare},
       .needs = {&Figures::gc_symptoms, &Figures::pause_burden, &Figures::pause_stream, &Figures::threads,
                 &Figures::entitlement, &Figures::heap, &Figures::stops},
       .judge = judge_gc_overhead,
       .timing = Timing::kAlongLog},
      {.name = "full_gc_recurring",
       .title = "Full collections keep coming",
       .severity = Severity::kWarning,
       .check = kPausesCheck,
       .meaning = "Long full collections keep coming.",
       .advice = "Raise -Xmx if 70% of the heap is live; otherwise change to G1.",
       .needs = {&Figures::gc_symptoms, &Figures::pause_burden, &Figures::pause_stream, &Figures::threads,
                 &Figures::entitlement, &Figures::heap, &Figures::stops, &Figures::jvm},
       .judge = judge_full_gc_recurring,
       .timing = Timing::kAlongLog},
  };
}

}  // namespace jvmpulse
