#include "collectors/gc/stalls/stall_collector.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "collectors/gc/stalls/stall_totals.h"
#include "collectors/gc/stalls/stall_window.h"

namespace jvmpulse {
namespace {

class StallCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.gc_log) return why_no_log(facts);
    const GcLogBatch& log = *facts.gc_log;
    // What an earlier JVM left in the backlog is not this process's.
    const bool only_newest_run = in_backlog_ && facts.subject != nullptr;
    if (only_newest_run && !log.ended_runs.empty()) totals_ = {};
    for (const GcLogInfo& ended : log.ended_runs) {
      if (!only_newest_run) add_run(log, ended.run);
    }
    add_run(log, log.info.run);
    if (!log.caught_up) return State::warming_up();
    const bool backlog_ends = std::exchange(in_backlog_, false);
    if (backlog_ends && figures.pause_stream && figures.pause_stream->backlog_is_partial) totals_ = {};

    const StallFigures totals = totals_.describe(log.info);
    if (totals.kinds.empty() && log.info.collector != GcKind::kShenandoah) {
      return !log.info.collector.is_known() ? State::warming_up() : State(never_stalls());
    }
    StallFigures& stalls = figures.stalls.emplace(totals);
    stalls.recent =
        window_.add(totals, longest_in(log), facts.now, settings.window_of(Settings::kPeakWindow));
    if (stalls.kinds.empty()) return why_no_pacing(log);
    write(stalls, report);
    return State::ok();
  }

 private:
  static Problem never_stalls() {
    return {Reason::kOtherCollector, "only ZGC and Shenandoah stall threads outside pauses"};
  }

  static Problem why_no_log(const Facts& facts) {
    const bool has_no_stalls =
        facts.jvm_stats && facts.jvm_stats->gc.is_known() && !facts.jvm_stats->gc.is_concurrent();
    return has_no_stalls ? never_stalls() : facts.gc_log.problem();
  }

  State why_no_pacing(const GcLogBatch& log) const {
    constexpr int kFirstJdkWithoutPacing = 26;
    std::string_view version = log.info.version;
    if (parse_integer<int>(next_field(version, '.')) >= kFirstJdkWithoutPacing) {
      return Problem{Reason::kOtherCollector, "this Shenandoah does not pace threads"};
    }
    // The table of a cycle's pacing follows its end.
    if (cycles_ < 2) return State::warming_up();
    return Problem{Reason::kTooLittleLogDetail, "Shenandoah logs its pacing only with gc+stats",
                   log.detail_remedy};
  }

  static Seconds longest_in(const GcLogBatch& log) {
    const auto longest = std::ranges::max_element(log.stalls, {}, &GcStall::duration);
    return longest == log.stalls.end() ? Seconds{} : longest->duration;
  }

  void add_run(const GcLogBatch& log, std::uint32_t run) {
    const auto add_all = [&]<typename Event>(const std::vector<Event>& events) {
      auto event = std::ranges::lower_bound(events, run, {}, &Event::run);
      for (; event != events.end() && event->run == run; ++event) totals_.add(*event);
    };
    add_all(log.stalls);
    add_all(log.pauses);
    add_all(log.cycles);
    if (run == log.info.run) cycles_ += log.cycles.size();
  }

  static void write(const StallFigures& stalls, Report& report) {
    for (const StallsOfKind& kind : stalls.kinds) {
      report.add(kGcStalls, static_cast<double>(kind.count), {name_of(kind.kind)});
      report.add(kGcStallSeconds, kind.seconds, {name_of(kind.kind)});
    }
    report.add(kGcStalledSeconds, stalls.stalled_seconds);
    if (stalls.recent) report.add(kGcStallMax, stalls.recent->longest_seconds);
  }

  StallTotals totals_;
  StallWindow window_;
  std::size_t cycles_ = 0;
  bool in_backlog_ = true;
};

}  // namespace

Plugin gc_stalls_plugin() {
  return {.name = "gc_stalls",
          .summary = "Threads that ZGC or Shenandoah held up outside pauses, from the GC log.",
          .sources = {&Facts::gc_log, &Facts::jvm_stats},
          .needs = {&Figures::pause_stream},
          .gives = {&Figures::stalls},
          .metrics = {&kGcStalls, &kGcStallSeconds, &kGcStalledSeconds, &kGcStallMax},
          .make = make_collector<StallCollector>,
          .replays = true};
}

}  // namespace jvmpulse
