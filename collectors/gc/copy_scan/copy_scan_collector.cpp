#include "collectors/gc/copy_scan/copy_scan_collector.h"

#include "collectors/forecast_series.h"
#include "collectors/gc/copy_scan/copy_scan_inputs.h"
#include "collectors/gc/copy_scan/copy_scan_metrics.h"
#include "collectors/gc/copy_scan/copy_scan_series.h"

namespace jvmpulse {
namespace {

class CopyScanCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.gc_log) return logs_no_copying(figures.jvm.gc) ? other_collector() : facts.gc_log.problem();
    const GcLogBatch& log = *facts.gc_log;
    for (const GcPause& pause : log.pauses) take_pause(pause, log.info, settings.forecast);
    for (const ScavengeHistory& scavenge : log.scavenges) take_scavenge(scavenge, settings.forecast);
    if (!log.caught_up) return State::warming_up();

    bool has_figures = false;
    for (const CopyScanSeries* series : {&tgc_, &verbose_, &g1_}) {
      series->report(report, settings.forecast);
      if (!figures.copy_scan && !series->newest().empty())
        figures.copy_scan = {series->source(), series->newest()};
      has_figures = has_figures || series->has_figures();
    }
    return has_figures ? State::ok() : why_no_figures(log);
  }

 private:
  static bool logs_no_copying(GcKind collector) { return collector.is_known() && !collector.logs_copying(); }

  static Problem other_collector() {
    return {Reason::kOtherCollector, "only G1, gencon and balanced log how their workers copy"};
  }

  void take_pause(const GcPause& pause, const GcLogInfo& info, const ForecastTuning& tuning) {
    if (pause.kind != PauseKind::kYoung && pause.kind != PauseKind::kMixed) return;
    saw_copying_ = true;
    if (pause.g1) {
      g1_.show(summarize_g1(pause));
      g1_.learn(tuning);
    } else if (info.vm == "openj9") {
      verbose_.show(summarize_verbose_gc(pause));
    }
  }

  void take_scavenge(const ScavengeHistory& scavenge, const ForecastTuning& tuning) {
    if (scavenge.number != scavenge_number_) tgc_.learn(tuning);
    scavenge_number_ = scavenge.number;
    tgc_.show(summarize_tgc(scavenge));
    if (!scavenge.concurrent) tgc_.learn(tuning);
  }

  State why_no_figures(const GcLogBatch& log) const {
    const GcLogInfo& info = log.info;
    if (logs_no_copying(info.collector)) return other_collector();
    if (!saw_copying_) return State::warming_up();
    if (info.vm == "openj9") return Problem{Reason::kNoStallTimes, "the log has no stall times"};
    return Problem{Reason::kTooLittleLogDetail, "the log lacks gc+phases=debug", log.detail_remedy};
  }

  CopyScanSeries tgc_{"openj9_tgc"};
  CopyScanSeries verbose_{"openj9_verbose"};
  CopyScanSeries g1_{"g1"};
  std::int64_t scavenge_number_ = -1;
  bool saw_copying_ = false;
};

}  // namespace

Plugin copy_scan_plugin() {
  return {.name = "copy_scan",
          .summary = "Whether the workers of a copying collection are busy or starving.",
          .sources = {&Facts::gc_log},
          .needs = {&Figures::jvm},
          .gives = {&Figures::copy_scan},
          .metrics = {&kCopyScanRatio, &kCopyScanRunning, &kCopyScanWorkers, &kCopyScanFactor,
                      &kCopyScanLowestFactor, &kCopyScanRatioForecast, &kCopyScanFactorForecast},
          .make = make_collector<CopyScanCollector>,
          .replays = true};
}

}  // namespace jvmpulse
