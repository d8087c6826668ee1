#pragma once

#include <functional>

#include "exporter/commands/signals.h"
#include "exporter/config/config_origin.h"
#include "exporter/sampling/sampler.h"

namespace jvmpulse {

// Samples and serves until SIGTERM or SIGINT, and reloads on SIGHUP. Throws if it cannot start.
void serve(const ConfigOrigin& origin);

// What a server is steered by, in a process that it does not own.
struct ServiceControl {
  std::function<Signals::Event(Nanos deadline)> wait_until;
  // From any thread: ends that wait with kWake.
  std::function<void()> wake = [] {};
  // Called once it listens. Both last until run_service() returns.
  std::function<void(const Sampler&, const HttpServer&)> on_start;
};

// serve() without its hold on the process's signals and log.
void run_service(const ConfigOrigin& origin, const Config& config, const ServiceControl& control);

}  // namespace jvmpulse
