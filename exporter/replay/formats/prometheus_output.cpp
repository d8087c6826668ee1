#include "collectors/collector_set.h"
#include "exporter/replay/replay_output.h"
#include "exporter/views/metrics/metrics_page.h"

namespace jvmpulse {
namespace {

// The page that a scrape would have given at the end of each log.
class PrometheusOutput final : public ReplayOutput {
 public:
  explicit PrometheusOutput(std::ostream& out) : out_(out) {}

  void end_log(TargetSnapshot target, const GcLogInfo& /*info*/) override {
    // It is the only figure that would differ between two replays of one log.
    std::erase_if(target.collected.report.samples,
                  [](const Sample& sample) { return sample.metric == &kCollectorDuration; });
    snapshot_.targets.push_back(std::move(target));
  }

  void end_replay() override { out_ << render_metrics_page(snapshot_); }

 private:
  std::ostream& out_;
  Snapshot snapshot_;
};

}  // namespace

std::unique_ptr<ReplayOutput> make_prometheus_output(std::ostream& out) {
  return std::make_unique<PrometheusOutput>(out);
}

}  // namespace jvmpulse
