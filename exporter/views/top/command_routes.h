#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "exporter/config/config.h"
#include "exporter/http/server.h"
#include "model/snapshot.h"

namespace jvmpulse {

// /api/v1/top and /api/v1/check: what those commands print, for --server. They show what the status page
// does. Thread-safe.
class CommandRoutes {
 public:
  using NewestSnapshot = std::function<std::shared_ptr<const Snapshot>()>;

  CommandRoutes(NewestSnapshot newest, const Config& config) : newest_(std::move(newest)) {
    configure(config);
  }

  void configure(const Config& config);
  std::vector<Route> routes() const;

 private:
  template <typename Render>
  HttpResponse answer(const HttpRequest& request, Render render) const;

  NewestSnapshot newest_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Config> config_;
};

}  // namespace jvmpulse
