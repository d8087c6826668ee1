#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "exporter/http/server.h"
#include "exporter/views/status/json_values.h"
#include "exporter/views/status/target_history.h"
#include "model/snapshot.h"

namespace jvmpulse {

struct Config;

// `/` and `/api/v1/status`, with the history behind their charts. Thread-safe.
class StatusPage {
 public:
  // A target's history outlives it, for those who come to see why it ended. This many are kept.
  static constexpr std::size_t kMaxEndedTargets = 8;

  explicit StatusPage(std::string metrics_path, MonotonicClock clock = steady_now)
      : metrics_path_(std::move(metrics_path)), now_(std::move(clock)) {}

  // Call once a tick. `interval` is the time until the next.
  void record(std::shared_ptr<const Snapshot> snapshot, Nanos interval);

  // Takes what the page says of the search for JVMs.
  void configure(const Config& config);

  // With a name, only that target is given in full, and with its history. Null before the first tick.
  StatusJson status(const std::optional<std::string>& chosen = std::nullopt) const;

  // The two routes.
  static HttpResponse html();
  HttpResponse answer(const HttpRequest& request) const;

 private:
  // What one answer needs, copied so that the sampler never waits for JSON to be made.
  struct View {
    std::shared_ptr<const Snapshot> snapshot;
    Nanos interval{};
    std::string search;
    std::vector<std::pair<std::string, Nanos>> ended;
    std::optional<TargetHistory> history;
  };

  View view(const std::optional<std::string>& chosen) const;
  void forget_ended(Nanos now);

  std::string metrics_path_;
  MonotonicClock now_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> newest_;
  Nanos interval_{};
  std::string search_;
  std::map<std::string, TargetHistory> histories_;
};

}  // namespace jvmpulse
