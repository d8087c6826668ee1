#include "collectors/gc/g1/g1_collector.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

// A log joined midway may start inside its first pause, so that one says nothing of how much is logged.
constexpr int kEvacuationsToJudgeDetail = 2;

struct PhaseSeries {
  const Metric* metric;
  std::string_view label;
  std::optional<Seconds> G1Details::*time;
};

constexpr auto kPhaseSeries = std::to_array<PhaseSeries>({
    {&kG1Phase, "pre_evacuate", &G1Details::pre_evacuate},
    {&kG1Phase, "merge_heap_roots", &G1Details::merge_heap_roots},
    {&kG1Phase, "evacuate", &G1Details::evacuate},
    {&kG1Phase, "post_evacuate", &G1Details::post_evacuate},
    {&kG1Phase, "other", &G1Details::other},
    {&kG1WorkerPhase, "root_scan", &G1Details::root_scan},
    {&kG1WorkerPhase, "card_merge", &G1Details::card_merge},
    {&kG1WorkerPhase, "card_scan", &G1Details::card_scan},
    {&kG1WorkerPhase, "object_copy", &G1Details::object_copy},
    {&kG1WorkerPhase, "termination", &G1Details::termination},
});

}  // namespace

Plugin g1_model_plugin() {
  return {.name = "g1_model",
          .summary = "G1's phase times and its pause model, from the GC log.",
          .sources = {&Facts::gc_log},
          .needs = {&Figures::pause_stream, &Figures::jvm},
          .gives = {&Figures::g1_predictions},
          .metrics = {&kG1Phase, &kG1WorkerPhase, &kG1PauseGoal, &kG1JvmPredictedPause,
                      &kG1JvmPredictedBufferedCards, &kG1PredictedPause, &kG1PredictedPausePart,
                      &kG1PredictedEdenFill, &kG1PredictedRefineRate, &kG1PredictedDirtyRate,
                      &kG1PredictedPendingCards, &kG1PredictedRemsetCards, &kG1PredictedScanRatio,
                      &kG1PredictedMergeCost, &kG1PredictedScanCost, &kG1PredictedCopyCost,
                      &kG1PredictedCopiedBytes, &kG1PredictedRegionCost, &kG1PredictedFixedCost},
          .make = make_collector<G1Collector>,
          .replays = true};
}

State G1Collector::collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) {
  if (!facts.gc_log) {
    const bool is_other =
        figures.jvm.gc.is_known() ? figures.jvm.gc != GcKind::kG1 : figures.jvm.vm == "openj9";
    return is_other ? Problem{.reason = Reason::kOtherCollector} : facts.gc_log.problem();
  }
  const GcLogBatch& batch = *facts.gc_log;
  for (const StreamedPause& streamed : figures.pause_stream->pauses) {
    const GcPause& pause = streamed.pause;
    const GcStep& step = streamed.step;
    // The stream may have begun with the counters' pauses, before there was a log.
    if (step.starts_anew || !model_)
      model_.emplace(batch.info.max_workers.value_or(pause.workers.value_or(1)), step.jvm_start);
    model_->learn(pause, step);
    if (pause.g1) note_logged_figures(pause);
  }
  if (!batch.caught_up || !figures.pause_stream->caught_up) return State::warming_up();
  // Totals over part of the past would read as a burst after a restart of jvmpulse.
  if (std::exchange(in_backlog_, false) && figures.pause_stream->backlog_is_partial) {
    for (auto& seconds : phase_seconds_) {
      if (seconds) seconds = 0;
    }
  }
  const bool is_g1 = batch.info.collector == GcKind::kG1;
  if (!is_g1 && (model_ || batch.info.collector.is_known()))
    return Problem{.reason = Reason::kOtherCollector};
  if (!model_) return State::warming_up();

  report_logged_figures(report);
  figures.g1_predictions = model_->report(settings.forecast.sigma, report);
  if (detailed_) return State::ok();
  const bool can_judge = evacuations_ >= kEvacuationsToJudgeDetail;
  return can_judge ? State(Problem{Reason::kTooLittleLogDetail, "the log lacks gc+phases=debug",
                                   batch.detail_remedy})
                   : State::warming_up();
}

void G1Collector::note_logged_figures(const GcPause& pause) {
  static_assert(kPhaseSeries.size() == kPhaseCount);
  const G1Details& g1 = *pause.g1;
  for (std::size_t index = 0; index < kPhaseCount; ++index) {
    if (const auto& time = g1.*kPhaseSeries[index].time) {
      phase_seconds_[index] = phase_seconds_[index].value_or(0) + time->count();
    }
  }
  (pause.kind == PauseKind::kMixed ? mixed_prediction_ : young_prediction_) =
      pause.jvm_prediction ? std::optional(pause.jvm_prediction->count()) : std::nullopt;
  if (pause.pause_goal) goal_ = pause.pause_goal->count();
  if (g1.buffered_cards) buffered_cards_ = g1.buffered_cards;
  evacuations_ = pause.first_since_start ? kEvacuationsToJudgeDetail
                                         : std::min(evacuations_ + 1, kEvacuationsToJudgeDetail);
  detailed_ |= g1.object_copy.has_value();
}

void G1Collector::report_logged_figures(Report& report) const {
  for (std::size_t index = 0; index < kPhaseCount; ++index) {
    report.add(*kPhaseSeries[index].metric, phase_seconds_[index], {kPhaseSeries[index].label});
  }
  report.add(kG1PauseGoal, goal_);
  report.add(kG1JvmPredictedPause, young_prediction_, {"young"});
  report.add(kG1JvmPredictedPause, mixed_prediction_, {"mixed"});
  report.add(kG1JvmPredictedBufferedCards, buffered_cards_);
}

}  // namespace jvmpulse
