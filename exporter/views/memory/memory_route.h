#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "exporter/http/request_quota.h"
#include "exporter/http/server.h"
#include "exporter/sampling/sampler.h"
#include "exporter/views/memory/memory_report.h"

namespace jvmpulse {

// /api/v1/memory. Thread-safe.
class MemoryRoute {
 public:
  static constexpr int kMostAtOnce = 2;
  static constexpr int kBurst = 10;
  static constexpr std::chrono::seconds kSpacing{30};
  static constexpr int kMostSeconds = 300;
  using NewestSnapshot = std::function<std::shared_ptr<const Snapshot>()>;

  MemoryRoute(const Sampler& sampler, NewestSnapshot newest, Settings settings)
      : sampler_(sampler), newest_(std::move(newest)), settings_(std::move(settings)) {}

  void configure(const Settings& settings);
  // For good. Requests that wait for their result end at once.
  void stop() { is_stopping_ = true; }
  Route route();

 private:
  HttpResponse answer(const HttpRequest& request);
  // What the server has read by itself, or what a request has taken since.
  MemoryReport latest_report(const Snapshot& snapshot, const TargetIdentity& target);
  Result<MemoryReport> new_report(const HttpRequest& request, const MemoryReport& latest,
                                  std::optional<Nanos> duration);

  const Sampler& sampler_;
  NewestSnapshot newest_;
  std::atomic<bool> is_stopping_ = false;
  RequestQuota quota_{kMostAtOnce, kBurst, kSpacing};
  std::mutex mutex_;  // guards the next two
  Settings settings_;
  std::map<std::uint64_t, MemoryReport> taken_;  // by the target's id
};

}  // namespace jvmpulse
