#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "exporter/http/request_quota.h"
#include "exporter/http/server.h"
#include "exporter/sampling/sampler.h"
#include "exporter/sampling/stack_reader.h"
#include "exporter/views/stacks/profile_formats.h"

namespace jvmpulse {

// One for each of the notes on a profile, which most of its formats have no place for.
inline constexpr const char* kNoteHeader = "Jvmpulse-Note";

// The routes that give thread dumps and profiles. Each request takes its own, on the slow lane. Thread-safe.
class StackRoutes {
 public:
  static constexpr int kMostDumpsAtOnce = 2;
  static constexpr int kMostProfilesAtOnce = 4;
  static constexpr int kUsualSeconds = 30;
  static constexpr int kMostSeconds = 120;
  static constexpr std::size_t kMostDumpBytes = std::size_t{16} << 20;
  using NewestSnapshot = std::function<std::shared_ptr<const Snapshot>()>;

  StackRoutes(const Sampler& sampler, NewestSnapshot newest, Settings settings)
      : sampler_(sampler), newest_(std::move(newest)), settings_(std::move(settings)) {}

  void configure(const Settings& settings);
  // For good. Requests that wait for their result end at once.
  void stop() { is_stopping_ = true; }
  std::vector<Route> routes();

 private:
  using Reading = std::function<HttpResponse(const StackReader&)>;

  HttpResponse dump(const HttpRequest& request);
  HttpResponse profile(const HttpRequest& request, ProfileKind kind, const ProfileFormat& format);
  HttpResponse read_target(const HttpRequest& request, RequestQuota& quota, const Reading& reading);
  HttpResponse failure(const Problem& problem) const;
  Settings settings() const;

  const Sampler& sampler_;
  NewestSnapshot newest_;
  mutable std::mutex settings_mutex_;
  Settings settings_;
  std::atomic<bool> is_stopping_ = false;
  RequestQuota dumps_{kMostDumpsAtOnce};
  RequestQuota profiles_{kMostProfilesAtOnce};
  std::mutex one_body_at_a_time_;  // to bound the memory; not the server's own, which scrapes wait for
};

}  // namespace jvmpulse
