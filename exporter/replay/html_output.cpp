#include <utility>

#include "exporter/replay/pause_digest.h"
#include "exporter/replay/replay_output.h"
#include "exporter/views/status/page.h"
#include "exporter/views/status/status_json.h"

namespace jvmpulse {
namespace {

constexpr double kFinestReportStep = 0.001;
constexpr std::size_t kMaxReportSteps = 1000;

// Places a log's pauses on the best clock that its first pause has.
class ReportAxis {
 public:
  std::string_view clock() const { return clock_; }

  double place(const ReportedPause& pause) {
    if (clock_.empty()) clock_ = pause.end_time ? "date" : pause.end_uptime ? "uptime" : "ordinal";
    if (clock_ == "ordinal") return ++last_;
    const auto& stamp = clock_ == "date" ? pause.end_time : pause.end_uptime;
    // The next JVM's uptime carries on where the last one's ended.
    if (clock_ == "uptime" && pause.follows_restart) origin_ = last_;
    if (stamp) last_ = origin_ + stamp->count();
    return last_;
  }

 private:
  std::string_view clock_;
  double origin_ = 0;
  double last_ = 0;
};

// The status page, followed by one element of data for each log.
class HtmlOutput final : public ReplayOutput {
 public:
  explicit HtmlOutput(std::ostream& out) : out_(out) {}

  void tick(const std::string& /*name*/, const GcLogBatch& batch, const Figures& figures) override {
    for (const GcPause& pause : batch.pauses) log_.digest.add(pause);
    for (const ReportedPause& pause : figures.gc_forecasts.pauses)
      log_.history.add(log_.axis.place(pause), pause);
  }

  void end_log(TargetSnapshot target, const GcLogInfo& /*info*/) override {
    if (!std::exchange(wrote_page_, true)) out_ << status_page_html();
    StatusJson json = target_json(target);
    json["history"] = history_json({}, log_.history, 0);
    json["log"] = totals_json();
    out_ << R"(<script type="application/json">)" << serialize_status(json) << "</script>\n";
    log_ = {};
  }

 private:
  struct Log {
    ReportAxis axis;
    PauseHistory history{kFinestReportStep, kMaxReportSteps};
    PauseDigest digest;
  };

  StatusJson totals_json() const {
    const DurationSpread& all = log_.digest.all();
    const auto percentile = [&](double share) {
      return all.count() > 0 ? json_figure(all.percentile(share).count()) : StatusJson();
    };
    const auto elapsed = log_.digest.elapsed();
    return {{"clock", json_text(log_.axis.clock())},
            {"pauses", all.count()},
            {"restarts", log_.digest.restarts()},
            {"paused_seconds", json_figure(all.total().count())},
            {"elapsed_seconds", elapsed ? json_figure(elapsed->count()) : StatusJson()},
            {"median_seconds", percentile(0.5)},
            {"p99_seconds", percentile(0.99)},
            {"longest_seconds", percentile(1)}};
  }

  std::ostream& out_;
  Log log_;
  bool wrote_page_ = false;
};

}  // namespace

std::unique_ptr<ReplayOutput> make_html_output(std::ostream& out) {
  return std::make_unique<HtmlOutput>(out);
}

}  // namespace jvmpulse
