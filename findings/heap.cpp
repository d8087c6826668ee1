// A heap that is full, or will be.

#include <fmt/format.h>

#include <algorithm>

#include "base/format.h"
#include "collectors/heap/holder_words.h"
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
    evidence += fmt::format(" {}.", pause_share_words(figures));
  }
  const std::string restart = fmt::format("restart it; with {} if that is no leak.", heap_flag(2 * heap.max));
  const auto culprit = culprit_of_full_heap(figures);
  if (!culprit) {
    return Diagnosis{std::move(evidence), fmt::format("See what fills it with {}, then {}",
                                                      way_to_see_heap(facts, "GC.class_histogram"), restart)};
  }
  return Diagnosis{fmt::format("{} {}", evidence, culprit->sentence),
                   fmt::format("{}. Until then, {}", how_to_free(*culprit), restart), culprit->subject};
}

const VirtualPile* growing_pile(const Figures& figures, const LiveGrowth& growth) {
  if (!figures.stacks) return nullptr;
  const auto& pile = figures.stacks->dump->virtual_pile;
  return pile && pile->is_stuck && pile->grew_seconds_ago && *pile->grew_seconds_ago < growth.window_seconds
             ? &*pile
             : nullptr;
}

std::string heap_forecast_text(const Figures& figures, const LiveGrowth& growth) {
  const std::string pace = rough_growth(Resource::kHeap, growth.bytes_per_second);
  const std::string left = time_span(std::max(1.0, growth.seconds_until_full));
  if (figures.heap.max) return fmt::format("The heap grows by {} and is full in {}.", pace, left);
  return fmt::format(
      "The heap grows by {}, and the {} that are committed, of an unknown maximum, are full in {}.", pace,
      in_mebibytes(figures.heap_outlook.committed.value_or(0)), left);
}

Answer judge_heap_growing(const Facts& facts, const Figures& figures) {
  const auto& growth = figures.heap_outlook.growth;
  if (!growth) {
    // A finding from before jvmpulse restarted stands while the log's backlog is read.
    const bool is_behind = figures.pause_stream && !figures.pause_stream->caught_up;
    return is_behind || figures.leaks.awaits_trace ? Answer::too_early()
                                                   : clear_if_heap_is_read(facts, figures);
  }
  const std::string forecast = heap_forecast_text(figures, *growth);
  const Severity severity =
      figures.heap_outlook.is_end_near(figures.heap.max) ? Severity::kCritical : Severity::kWarning;
  // The stacks of virtual threads are in the heap. Their own finding stands for this one until that is
  // critical.
  if (const VirtualPile* pile = growing_pile(figures, *growth)) {
    if (severity != Severity::kCritical) return Answer::clear();
    return Diagnosis{fmt::format("{} Virtual threads pile up in it. {}", forecast, describe(pile->crowd)),
                     remedy_for(pile->crowd), pile->crowd.subject, severity};
  }
  constexpr std::string_view kRestart = "restart the JVM before the heap is full.";
  const auto culprit = culprit_of_heap_growth(figures);
  if (!culprit) {
    return Diagnosis{fmt::format("{} {}", forecast,
                                 figures.leaks.leak ? "No one holder has much of the growth."
                                                    : "The growth has outlived collections of old objects."),
                     fmt::format("Find what grows {}, and {}",
                                 can_trace_heap(facts) && (figures.leaks.leak || !figures.leaks.traced)
                                     ? "with `jvmpulse memory PID --duration=1m`"
                                     : "by comparing two runs of `jcmd PID GC.class_histogram`",
                                 kRestart),
                     "", severity};
  }
  return Diagnosis{fmt::format("{} {}", forecast, culprit->sentence),
                   fmt::format("{}. Until then, {}", how_to_free(*culprit), kRestart), culprit->subject,
                   severity};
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
       .meaning = "A full collection left 90% of the heap in use, or filled the old generation. The subject "
                  "is what holds most of it.",
       .advice = "Make the holder let go, or restart the JVM with a larger -Xmx if that is no leak.",
       .topics = {Topic::kHeap, Topic::kPauseShare},
       .resource = Resource::kHeap,
       .sources = {&Facts::jvm_stats, &Facts::heap_trace},
       .needs = {&Figures::heap, &Figures::leaks, &Figures::gc_symptoms, &Figures::pause_burden,
                 &Figures::pause_stream},
       .judge = judge_heap_full,
       .timing = Timing::kAlongLog},
      {.name = "heap_growing",
       .title = "The heap is growing toward its maximum",
       .severity = Severity::kWarning,
       .check = kHeapCheck,
       .meaning = "What is reachable grows steadily, or without traces what survives collections of old "
                  "objects. The subject is the holder. Critical from 70% of the heap, or 82% of a fixed old "
                  "generation, with under an hour until that is full. Until then, `virtual_threads_stuck` "
                  "stands for it while those pile up.",
       .advice = "Make the holder let go of what it no longer needs, and restart the JVM in time.",
       .topics = {Topic::kHeap},
       .resource = Resource::kHeap,
       .sources = {&Facts::jvm_stats, &Facts::heap_trace},
       .needs = {&Figures::heap, &Figures::leaks, &Figures::heap_outlook, &Figures::pause_stream,
                 &Figures::stacks},
       .judge = judge_heap_growing},
  };
}

}  // namespace jvmpulse
