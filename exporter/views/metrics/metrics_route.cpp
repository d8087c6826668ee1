#include "exporter/views/metrics/metrics_route.h"

#include <utility>

#include "exporter/views/metrics/metrics_page.h"

namespace jvmpulse {

HttpResponse MetricsRoute::answer(const std::shared_ptr<const Snapshot>& snapshot, Nanos interval,
                                  bool reload_succeeded, MetricSet set) const {
  auto text = text_of(snapshot, set);
  Snapshot ending;
  ending.machine.report.add(kSnapshotAge, to_seconds(now_() - snapshot->taken_at));
  ending.machine.report.add(kSampleInterval, to_seconds(interval));
  ending.machine.report.add(kReloadSuccessful, reload_succeeded ? 1 : 0);
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = render_metrics_page(ending),
          .shared_start = std::move(text)};
}

std::shared_ptr<const SharedText> MetricsRoute::text_of(const std::shared_ptr<const Snapshot>& snapshot,
                                                        MetricSet set) const {
  const std::scoped_lock lock(mutex_);
  if (rendered_.lock() != snapshot) {
    rendered_.reset();
    text_.reset();  // first, so that two pages are not held for nothing
    text_ = std::make_shared<const SharedText>(render_metrics_page(*snapshot, set));
    rendered_ = snapshot;
  }
  return text_;
}

}  // namespace jvmpulse
