#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "exporter/http/server.h"
#include "exporter/views/metrics/metrics_page.h"
#include "exporter/views/metrics/scrape_rhythm.h"
#include "model/metric.h"
#include "model/snapshot.h"

namespace jvmpulse {

inline constexpr Metric kSnapshotAge{.name = "jvmpulse_snapshot_age_seconds",
                                     .help = "How long ago the oldest values on this page were sampled.",
                                     .scope = Scope::kMachine,
                                     .lean = true};
inline constexpr Metric kSampleInterval{
    .name = "jvmpulse_sample_interval_seconds",
    .help = "The time between samples. Unless it was configured, a steady JVM is mostly only probed.",
    .scope = Scope::kMachine,
    .lean = true};
inline constexpr Metric kReloadSuccessful{
    .name = "jvmpulse_config_last_reload_successful",
    .help = "0 if the last reload was refused, so that an older configuration is running; else 1.",
    .scope = Scope::kMachine,
    .lean = true};

// Answers scrapes. All those of one snapshot share its text. Thread-safe.
class MetricsRoute {
 public:
  explicit MetricsRoute(std::function<Nanos()> monotonic_now) : now_(std::move(monotonic_now)) {}

  // Whether a scrape is expected within `interval`, judging by those so far. It never waits for a render.
  bool is_scrape_due(Nanos interval) const;
  // Renders and compresses the page now, so that the scrape that is due finds it ready.
  void prepare(const std::shared_ptr<const Snapshot>& snapshot, PageOptions options = {}) const;
  // Once a newer snapshot is published. The text holds its own.
  void forget_page() const;

  // The page ends with what may change between two scrapes of one snapshot, such as its age.
  HttpResponse answer(const std::shared_ptr<const Snapshot>& snapshot, Nanos interval, bool reload_succeeded,
                      PageOptions options = {}) const;
  // The same, for a look that is no scrape and so predicts none.
  HttpResponse page_of(const std::shared_ptr<const Snapshot>& snapshot, Nanos interval, bool reload_succeeded,
                       PageOptions options) const;

 private:
  void note_scrape(const std::shared_ptr<const Snapshot>& snapshot) const;
  std::shared_ptr<const SharedText> text_of(const std::shared_ptr<const Snapshot>& snapshot,
                                            PageOptions options) const;

  std::function<Nanos()> now_;

  mutable std::mutex rhythm_mutex_;
  mutable ScrapeRhythm rhythm_;
  mutable std::weak_ptr<const Snapshot> scraped_;

  mutable std::mutex text_mutex_;
  mutable std::weak_ptr<const Snapshot> rendered_;
  mutable std::shared_ptr<const SharedText> text_;
  mutable std::size_t plain_bytes_ = 0;  // that were asked for of the last text
};

}  // namespace jvmpulse
