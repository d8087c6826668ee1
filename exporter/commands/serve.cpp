#include "exporter/commands/serve.h"

#include <fmt/core.h>

#include <atomic>
#include <tuple>

#include "exporter/heap_trimmer.h"
#include "exporter/record/recorder.h"
#include "exporter/sampling/change_log.h"
#include "exporter/sampling/rest.h"
#include "exporter/sampling/snapshot_store.h"
#include "exporter/views/incidents/incident_routes.h"
#include "exporter/views/memory/memory_route.h"
#include "exporter/views/metrics/render_ahead.h"
#include "exporter/views/stacks/stack_routes.h"
#include "exporter/views/status/history_route.h"
#include "exporter/views/status/report_route.h"
#include "exporter/views/status/status_page.h"
#include "exporter/views/top/command_routes.h"

namespace jvmpulse {
namespace {

// How long a tick may be overdue, with no sign of work on its reads, before /-/healthy fails.
constexpr Nanos kLongestStall = std::chrono::seconds(15);

HttpResponse probe_answer(int status, std::string text) {
  return {.status = status, .content_type = "text/plain; charset=utf-8", .body = std::move(text)};
}

auto fixed_at_start(const Config& config) {
  return std::tie(config.web.listen_addresses, config.web.config_file, config.web.shares_code,
                  config.telemetry_path, config.procfs, config.sysfs, config.logs, config.log_format,
                  config.storage);
}

class Service {
 public:
  Service(ConfigOrigin origin, const Config& config, const ServiceControl& control)
      : origin_(std::move(origin)),
        control_(control),
        first_config_(config),
        config_(config),
        sampler_(config),
        recorder_(config.storage, sampler_.own_tasks()),
        status_page_(config.telemetry_path),
        stack_routes_(
            sampler_, [this] { return store_.newest(); }, config.settings),
        command_routes_([this] { return store_.fresh(); }, config),
        incident_routes_(recorder_) {}

  void run() {
    choose_pace();
    sampler_.record_to(recorder_);
    status_page_.configure(config_);
    Nanos due = steady_now();
    publish(sampler_.tick());  // first, so that no request ever finds nothing to show
    next_tick_at_ = steady_now();
    const HttpServer server(config_.web, routes());
    for (const std::string& url : server.urls()) {
      log_info(fmt::format("jvmpulse {} serves {}{}", JVMPULSE_VERSION, url, config_.telemetry_path));
    }
    log_news();
    if (control_.on_start) control_.on_start(sampler_, server);
    bool was_read_for_scrape = false;
    const auto begin = [&]() -> std::optional<std::vector<Job>> {
      if (!await_tick(due)) return std::nullopt;
      // A scrape that comes close to a beat is due on two, and the first reading serves.
      was_read_for_scrape = !was_read_for_scrape && metrics_->is_scrape_due(interval_);
      if (was_read_for_scrape || store_.is_in_demand()) sampler_.end_rests();
      return sampler_.begin_tick();
    };
    const auto end = [&] {
      const auto snapshot = sampler_.end_tick();
      if (snapshot == store_.newest()) return;
      publish(snapshot);
      log_news();
      trimmer_.trim_if_due(snapshot->taken_at);
    };
    watchdog_.repeat({begin, end});
    stack_routes_.stop();
    memory_route_.stop();
    sampler_.finish_record();
    sampler_.cancel_tasks();  // now, since the server takes a while to close
    log_info("stopping");
  }

 private:
  void choose_pace() { sampler_.set_pace(config_.lets_targets_rest ? rest_after : Sampler::Pace()); }

  // False when told to stop. A tick for a client that waits leaves the beat as it is.
  bool await_tick(Nanos& due) {
    for (;;) {
      const Nanos interval = config_.settings.interval;
      next_tick_at_ = std::max(due + interval, steady_now());
      const Signals::Event event = control_.wait_until(due + interval);
      if (event == Signals::Event::kStop) return false;
      if (event == Signals::Event::kWake && store_.is_awaited()) return true;
      if (event == Signals::Event::kReload) reload();
      if (event != Signals::Event::kTimeIsUp) continue;
      // The beat stays even, but a late tick is not made up for with a short one.
      due = std::max(due + interval, steady_now() - interval / 4);
      return true;
    }
  }

  PageOptions page_options() const { return {.set = metric_set_, .drop_in_labels = drop_in_labels_}; }

  void publish(const std::shared_ptr<const Snapshot>& snapshot) {
    interval_ = config_.settings.interval;
    metric_set_ = config_.metric_set;
    drop_in_labels_ = config_.drop_in_labels;
    status_page_.record(snapshot, interval_);  // first, for a client that waits
    metrics_->forget_page();
    store_.publish(snapshot, config_.lets_targets_rest);
    rendering_ = render_ahead_if_due(sampler_.own_tasks(), metrics_, snapshot, interval_, page_options());
  }

  void log_news() {
    const auto snapshot = store_.newest();
    changes_.note(*snapshot, config_);
    log_pauses(*snapshot);
  }

  void reload() {
    try {
      config_ = origin_.load();
    } catch (const ConfigError& error) {
      reload_succeeded_ = false;
      return log_error(fmt::format("the old configuration stays: {}", error.what()));
    }
    set_log_level(config_.log_level);
    sampler_.configure(config_);
    choose_pace();
    status_page_.configure(config_);
    stack_routes_.configure(config_.settings);
    memory_route_.configure(config_.settings);
    command_routes_.configure(config_);
    reload_succeeded_ = true;
    log_info("reloaded the configuration");
    if (fixed_at_start(config_) != fixed_at_start(first_config_)) {
      log_warning("a change to web.*, storage.*, path.* or log.format takes a restart");
    }
  }

  HttpResponse metrics(const HttpRequest& request) {
    if (request.parameter("peek"))
      return metrics_->page_of(store_.newest(), interval_, reload_succeeded_, page_options());
    return metrics_->answer(store_.fresh(), interval_, reload_succeeded_, page_options());
  }

  HttpResponse status(const HttpRequest& request) {
    store_.fresh();
    return status_page_.answer(request);
  }

  // Reads that hang make a tick long, but a restart would not help: the watchdog leaves them behind.
  HttpResponse health() const {
    const Nanos stalled =
        steady_now() - std::max({next_tick_at_.load(), watchdog_.last_busy(), sampler_.last_busy()});
    if (stalled <= kLongestStall) return probe_answer(200, "OK\n");
    return probe_answer(503, fmt::format("Sampling has stalled for {:.0f} s.\n", to_seconds(stalled)));
  }

  std::vector<Route> routes() {
    // Ready without a JVM too: a sidecar's readiness gates its whole pod.
    const auto ready = [](const HttpRequest& /*request*/) { return probe_answer(200, "OK\n"); };
    std::vector<Route> all{
        {.path = config_.telemetry_path,
         .respond = [this](const HttpRequest& request) { return metrics(request); }},
        {.path = "/-/healthy",
         .needs_password = false,
         .respond = [this](const HttpRequest& /*request*/) { return health(); }},
        {.path = "/-/ready", .needs_password = false, .respond = ready},
        {.path = "/", .respond = [](const HttpRequest& /*request*/) { return StatusPage::html(); }},
        {.path = "/api/v1/status", .respond = [this](const HttpRequest& request) { return status(request); }},
        history_route_.route(),
        report_route_.route(),
    };
    all.push_back(memory_route_.route());
    for (Route& route : stack_routes_.routes()) all.push_back(std::move(route));
    for (Route& route : command_routes_.routes()) all.push_back(std::move(route));
    all.push_back(incident_routes_.route());
    return all;
  }

  const ConfigOrigin origin_;
  const ServiceControl& control_;
  const Config first_config_;
  Config config_;
  Sampler sampler_;
  Recorder recorder_;
  ChangeLog changes_;
  TaskHandle rendering_;
  HeapTrimmer trimmer_;
  // These are read by the server's threads.
  Watchdog watchdog_{Sampler::kDefaultPatience, Sampler::kPatienceWhileRunnable};
  std::atomic<Nanos> next_tick_at_;
  SnapshotStore store_{steady_now, control_.wake};
  const std::shared_ptr<const MetricsRoute> metrics_ = std::make_shared<MetricsRoute>(steady_now);
  StatusPage status_page_;
  HistoryRoute history_route_{recorder_.reader()};
  ReportRoute report_route_{recorder_.reader()};
  StackRoutes stack_routes_;
  MemoryRoute memory_route_{sampler_, [this] { return store_.newest(); }, config_.settings};
  CommandRoutes command_routes_;
  IncidentRoutes incident_routes_;
  std::atomic<Nanos> interval_;
  std::atomic<MetricSet> metric_set_;
  std::atomic<bool> drop_in_labels_;
  std::atomic<bool> reload_succeeded_ = true;
};

}  // namespace

void run_service(const ConfigOrigin& origin, const Config& config, const ServiceControl& control) {
  Service(origin, config, control).run();
}

void serve(const ConfigOrigin& origin) {
  const Signals signals;
  try {
    const Config config = origin.load();
    start_background_logging(config.log_format);
    set_log_level(config.log_level);
    run_service(
        origin, config,
        {.wait_until = [&](Nanos deadline) { return signals.wait_until(deadline); }, .wake = Signals::wake});
  } catch (...) {
    flush_log();
    signals.release();
    throw;
  }
  flush_log();
}

}  // namespace jvmpulse
