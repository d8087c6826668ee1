// A heap that is full, or will be.

#include <fmt/format.h>

#include "base/format.h"
#include "findings/families.h"
#include "findings/outlook.h"
#include "findings/places.h"

namespace jvmpulse {
namespace {

Answer judge_heap_full(const Facts& facts, const Figures& figures) {
  if (!figures.gc_symptoms.now || !figures.gc_symptoms.now->full_heap)
    return clear_if_heap_is_read(facts, figures);
  const FullHeap& heap = *figures.gc_symptoms.now->full_heap;
  std::string evidence =
      fmt::format("{} of the heap's {} are still in use after collection{}.", in_mebibytes(heap.left),
                  in_mebibytes(heap.max), heap.overflows_old ? ", which fills the old generation" : "");
  if (figures.pause_burden && figures.pause_burden->paused >= 0.01) {
    evidence += fmt::format(" Pauses took {:.0f}% of the time.", 100 * figures.pause_burden->paused);
  }
  return Diagnosis{
      std::move(evidence),
      fmt::format("See what fills it with `jcmd PID GC.class_histogram`, then restart it; with {} "
                  "if that is no leak.",
                  heap_flag(2 * heap.max))};
}

const VirtualPile* growing_pile(const Figures& figures, const LiveGrowth& growth) {
  if (!figures.stacks) return nullptr;
  const auto& pile = figures.stacks->dump->virtual_pile;
  return pile && pile->is_stuck && pile->grew_seconds_ago && *pile->grew_seconds_ago < growth.window_seconds
             ? &*pile
             : nullptr;
}

Answer judge_heap_growing(const Facts& facts, const Figures& figures) {
  const HeapOutlookFigures& outlook = figures.heap_outlook;
  const auto& growth = outlook.growth ? outlook.growth : outlook.suspected_growth;
  if (!growth) return clear_if_heap_is_read(facts, figures);
  const std::string forecast = fmt::format(
      "grows by {}. At that rate {} in about {}.", rough_growth(Resource::kHeap, growth->bytes_per_second),
      figures.heap.max ? fmt::format("the heap of {} is full", in_mebibytes(*figures.heap.max))
                       : fmt::format("the {} that are committed, of an unknown maximum, are full",
                                     in_mebibytes(outlook.committed.value_or(0))),
      time_span(growth->seconds_until_full));
  // The stacks of virtual threads are in the heap. Their own finding stands for this one until that is
  // critical.
  if (const VirtualPile* pile = growing_pile(figures, *growth)) {
    if (!outlook.is_end_near()) return Answer::clear();
    return Diagnosis{
        fmt::format("The heap {} Virtual threads pile up in it. {}", forecast, describe(pile->crowd)),
        remedy_for(pile->crowd), pile->crowd.subject, Severity::kCritical};
  }
  if (outlook.growth) {
    return Diagnosis{
        "The heap that survives old collections " + forecast,
        "Find what grows by comparing two runs of `jcmd PID GC.class_histogram`, and restart the JVM "
        "before the heap is full.",
        "", outlook.is_end_near() ? Severity::kCritical : Severity::kWarning};
  }
  return Diagnosis{
      "The old space " + forecast + " It is not yet known to be a leak: it may be garbage.",
      "Wait for the next collection of old objects, or settle it now with `jcmd PID GC.class_histogram`, "
      "which pauses the JVM for a full collection.",
      "", Severity::kInfo};
}

}  // namespace

Answer clear_if_heap_is_read(const Facts& facts, const Figures& figures) {
  return facts.jvm_stats ? Answer::clear() : clear_if_pauses_are_read(figures);
}

std::vector<Rule> heap_rules() {
  return {
      {.name = "heap_full",
       .title = "The heap is full",
       .severity = Severity::kCritical,
       .check = kHeapCheck,
       .meaning = "A full collection left 90% of the heap in use, or filled the old generation.",
       .advice = "Take a class histogram, then restart the JVM with a larger -Xmx if that is no leak.",
       .topics = {Topic::kHeap, Topic::kPauseShare},
       .resource = Resource::kHeap,
       .sources = {&Facts::jvm_stats},
       .needs = {&Figures::gc_symptoms, &Figures::pause_burden, &Figures::pause_stream},
       .judge = judge_heap_full,
       .timing = Timing::kAlongLog},
      {.name = "heap_growing",
       .title = "The heap is growing toward its maximum",
       .severity = Severity::kWarning,
       .check = kHeapCheck,
       .meaning = "What survives collections grows steadily. It is `info` until a collection of old objects "
                  "confirms it, and critical from 70% of the heap, or of a fixed old generation, with under "
                  "an hour until that is full. Until then, `virtual_threads_stuck` stands for it while those "
                  "pile up.",
       .advice = "Find what grows by comparing two class histograms, and restart the JVM in time.",
       .topics = {Topic::kHeap},
       .resource = Resource::kHeap,
       .sources = {&Facts::jvm_stats},
       .needs = {&Figures::heap, &Figures::heap_outlook, &Figures::pause_stream, &Figures::stacks},
       .judge = judge_heap_growing},
  };
}

}  // namespace jvmpulse
