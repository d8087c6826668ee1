#include "collectors/gc/pause_stream_step.h"

#include <utility>

namespace jvmpulse {
namespace {

std::optional<Problem> why_log_hides_pauses(const GcLogInfo& info) {
  if (info.hides_pauses)
    return Problem{Reason::kTooLittleLogDetail, "ZGC logs its pauses only with gc+phases"};
  if (info.format == GcLogFormat::kUnknown) return Problem{.reason = Reason::kFirstSample};
  if (info.format == GcLogFormat::kOpenJ9Tgc) return Problem{Reason::kNotRead, "-Xtgc logs no pauses"};
  return std::nullopt;
}

class PauseStreamStep final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& /*settings*/, Figures& figures,
                Report& /*report*/) override {
    if (!facts.gc_log) {
      figures.pause_stream = facts.gc_log.problem();
      return facts.gc_log.problem();
    }
    const GcLogBatch& log = *facts.gc_log;
    PauseStream stream{.collector = log.info.collector,
                       .caught_up = log.caught_up,
                       .lagging = log.bytes_behind > 0,
                       .blind = why_log_hides_pauses(log.info)};
    stream.pauses.reserve(log.pauses.size());
    for (const GcPause& pause : log.pauses) {
      const GcStep step = timeline_.step(pause);
      stream.pauses.push_back({.pause = pause,
                               .step = step,
                               .from_backlog = in_backlog_,
                               .time_ratio = timeline_.ratios().long_ratio()});
    }
    in_backlog_ = !log.caught_up;
    stream.short_time_ratio = timeline_.ratios().short_ratio();
    stream.long_time_ratio = timeline_.ratios().long_ratio();
    figures.pause_stream = std::move(stream);
    return State::ok();
  }

 private:
  GcTimeline timeline_;
  bool in_backlog_ = true;
};

}  // namespace

Plugin pause_stream_step() {
  return {.name = "pause_stream",
          .sources = {&Facts::gc_log},
          .gives = {&Figures::pause_stream},
          .make = make_collector<PauseStreamStep>,
          .presence = Presence::kInternal};
}

}  // namespace jvmpulse
