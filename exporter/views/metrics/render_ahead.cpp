#include "exporter/views/metrics/render_ahead.h"

#include <exception>
#include <utility>

namespace jvmpulse {
namespace {

constexpr std::size_t kTargetsRenderedAtOnce = 2;

// In one step, since a scrape may be waiting for it. If that is long, the lane goes on with another thread.
class RenderTask final : public Task {
 public:
  RenderTask(std::shared_ptr<const MetricsRoute> route, std::shared_ptr<const Snapshot> snapshot,
             PageOptions options)
      : route_(std::move(route)), snapshot_(std::move(snapshot)), options_(options) {}

  NextStep step(const StepBudget& /*budget*/) override {
    route_->prepare(snapshot_, options_);
    return NextStep::none();
  }

 private:
  std::shared_ptr<const MetricsRoute> route_;
  std::shared_ptr<const Snapshot> snapshot_;
  PageOptions options_;
};

}  // namespace

TaskHandle render_ahead_if_due(const TaskGroup& tasks, std::shared_ptr<const MetricsRoute> route,
                               std::shared_ptr<const Snapshot> snapshot, Nanos interval,
                               PageOptions options) try {
  if (!route->is_scrape_due(interval)) return {};
  // To wake the lane would cost a third of what such a page does.
  if (snapshot->targets.size() <= kTargetsRenderedAtOnce) {
    route->prepare(snapshot, options);
    return {};
  }
  return tasks.start_timer(std::make_unique<RenderTask>(std::move(route), std::move(snapshot), options),
                           Nanos());
} catch (const std::exception&) {
  return {};  // there was no thread or no memory to spare
}

}  // namespace jvmpulse
