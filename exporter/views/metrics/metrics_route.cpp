#include "exporter/views/metrics/metrics_route.h"

#include <utility>

namespace jvmpulse {

bool MetricsRoute::is_scrape_due(Nanos interval) const {
  const std::scoped_lock lock(rhythm_mutex_);
  const Nanos now = now_();
  return rhythm_.expects_scrape(now, now + interval);
}

void MetricsRoute::prepare(const std::shared_ptr<const Snapshot>& snapshot, PageOptions options) const {
  text_of(snapshot, options)->prepare();
}

void MetricsRoute::forget_page() const {
  const std::scoped_lock lock(text_mutex_);
  if (text_) plain_bytes_ = text_->plain_bytes_asked_for();
  text_.reset();
  rendered_.reset();
}

HttpResponse MetricsRoute::answer(const std::shared_ptr<const Snapshot>& snapshot, Nanos interval,
                                  bool reload_succeeded, PageOptions options) const {
  note_scrape(snapshot);
  return page_of(snapshot, interval, reload_succeeded, options);
}

HttpResponse MetricsRoute::page_of(const std::shared_ptr<const Snapshot>& snapshot, Nanos interval,
                                   bool reload_succeeded, PageOptions options) const {
  auto text = text_of(snapshot, options);
  Snapshot ending;
  ending.machine.report.add(kSnapshotAge, to_seconds(now_() - snapshot->oldest_sample()));
  ending.machine.report.add(kSampleInterval, to_seconds(interval));
  ending.machine.report.add(kReloadSuccessful, reload_succeeded ? 1 : 0);
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = render_metrics_page(ending),
          .shared_start = std::move(text)};
}

// Only a snapshot's first scrape waits for a render, so the others need no predicting.
void MetricsRoute::note_scrape(const std::shared_ptr<const Snapshot>& snapshot) const {
  const std::scoped_lock lock(rhythm_mutex_);
  if (scraped_.lock() != snapshot) rhythm_.note_scrape(now_());
  scraped_ = snapshot;
}

std::shared_ptr<const SharedText> MetricsRoute::text_of(const std::shared_ptr<const Snapshot>& snapshot,
                                                        PageOptions options) const {
  const std::scoped_lock lock(text_mutex_);
  if (rendered_.lock() != snapshot) {
    text_ = std::make_shared<const SharedText>(
        [snapshot, options](const TextSink& sink) { write_metrics_page(*snapshot, options, sink); },
        plain_bytes_);
    rendered_ = snapshot;
  }
  return text_;
}

}  // namespace jvmpulse
