#include "collectors/stops/stops_collector.h"

#include <algorithm>
#include <map>
#include <utility>

#include "collectors/stops/request_judge.h"
#include "collectors/stops/stalled_executors.h"
#include "collectors/stops/stop_meter.h"
#include "collectors/stops/stuck_pool.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostExportedPorts = 16;
constexpr Nanos kStuckOnDiskAfter = std::chrono::milliseconds(2900);
constexpr Nanos kThreadsAreNewFor = std::chrono::minutes(10);

std::optional<DiskWait> disk_wait_of(const std::vector<BlockedThread>& blocked, const Settings& settings) {
  const auto stuck = std::ranges::count_if(
      blocked, [](const BlockedThread& thread) { return thread.still_for >= kStuckOnDiskAfter; });
  if (stuck == 0) return std::nullopt;
  const BlockedThread& longest = *std::ranges::max_element(blocked, {}, &BlockedThread::still_for);
  return DiskWait{.threads = static_cast<int>(stuck),
                  .longest_seconds = to_seconds(longest.still_for),
                  .pool = pool_of_thread(longest.name, settings.thread_rules).name,
                  .kernel_function = longest.kernel_function};
}

std::optional<std::string> pipe_writer_of(const ThreadScan& threads, const Settings& settings) {
  const auto writer = std::ranges::find_if(threads, [](const ThreadWait& thread) {
    return thread.on == ThreadWait::On::kFullPipe && thread.still_for > Nanos{};
  });
  if (writer == threads.end()) return std::nullopt;
  return pool_of_thread(writer->name, settings.thread_rules).name;
}

class StopsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.waits) return facts.waits.problem();
    const WaitsReading& reading = *facts.waits;
    StopFigures& stops = figures.stops.emplace();
    meter_.update(facts, settings.window_of(Settings::kPeakWindow), stops);
    stops.disk_wait = disk_wait_of(reading.blocked, settings);
    stops.requests = follow_requests(reading, settings, report);
    stops.stuck_pool = follow_pools(facts, stops.requests, settings);
    if (figures.pool_load && figures.threads && !stops.stop) {
      stops.stalled_executor = executors_.update(*figures.pool_load, *figures.threads, reading.at);
    }
    stops.kernel_hides_waits = reading.kernel_hides_waits;
    figures.is_in_doubt |= stops.stop || !reading.blocked.empty() || reading.thread_scan ||
                           (connections_ && connections_->suspicious);

    if (stops.stop) report.add(kStoppedNow, stops.stop->seconds, {name_of(stops.stop->cause)});
    if (stops.stopped_time) {
      report.add(kStoppedTimeRatio, stops.stopped_time->ratio);
      report.add(kStoppedMax, stops.stopped_time->longest_seconds);
    }
    if (reading.halt == Halt::kNone) {
      report.add(kDiskBlockedThreads, stops.disk_wait ? stops.disk_wait->threads : 0);
    }
    if (!reading.accept_queues) return State::ok();  // the checkup gives the reason
    const std::vector<AcceptQueue>& queues = *reading.accept_queues;
    stops.accept_backlog = follow_queues(queues, reading.at);
    figures.is_in_doubt |= stops.accept_backlog.has_value();
    for (std::size_t index = 0; index < std::min(queues.size(), kMostExportedPorts); ++index) {
      report.add(kAcceptQueue, queues[index].connections, {std::to_string(queues[index].port)});
    }
    return State::ok();
  }

 private:
  struct Waiting {
    Nanos since{};
    int most = 0;
  };

  std::optional<AcceptBacklog> follow_queues(const std::vector<AcceptQueue>& queues, Nanos now) {
    auto before = std::exchange(waiting_, {});
    std::optional<AcceptBacklog> longest;
    for (const AcceptQueue& queue : queues) {
      if (queue.connections <= 0) continue;
      Waiting& waiting = waiting_[queue.port] = before.try_emplace(queue.port, Waiting{now}).first->second;
      waiting.most = std::max(waiting.most, queue.connections);
      if (longest && longest->connections >= queue.connections) continue;
      longest = {queue.port, queue.connections, waiting.most, to_seconds(now - waiting.since)};
    }
    return longest;
  }

  Result<RequestFigures> follow_requests(const WaitsReading& reading, const Settings& settings,
                                         Report& report) {
    if (!reading.connections) return reading.connections.problem();
    const auto& scan = *reading.connections;
    if (std::exchange(connections_, scan) != scan) requests_ = scan ? judge_.judge(*scan) : RequestFigures{};
    if (!scan) return requests_;
    requests_.pipe_writer =
        reading.thread_scan ? pipe_writer_of(*reading.thread_scan, settings) : std::nullopt;
    if (scan->at > scan->first_at) {
      report.add(kWaitingRequests, requests_.unread, {"unread"});
      report.add(kWaitingRequests, requests_.abandoned, {"abandoned"});
      report.add(kWaitingRequestsMax, requests_.longest_seconds);
    }
    if (!scan->peers.empty()) {
      report.add(kBusiestPeerConnections, static_cast<double>(scan->peers.front().connections.size()));
    }
    return requests_;
  }

  const std::optional<StuckPool>& follow_pools(const Facts& facts, const Result<RequestFigures>& requests,
                                               const Settings& settings) {
    const int threads = facts.process ? facts.process->threads : fewest_threads_;
    if (fewest_threads_ == 0 || threads <= fewest_threads_ || facts.now - fewest_at_ > kThreadsAreNewFor) {
      fewest_threads_ = threads;
      fewest_at_ = facts.now;
    }
    if (const auto& scan = facts.waits->thread_scan; std::exchange(threads_, scan) != scan) {
      const auto before = std::exchange(stuck_, std::nullopt);
      if (!scan || !connections_ || !requests) return stuck_;
      // Requests that might only await the next batch are unanswered if the workers stand still too.
      const bool unanswered =
          requests->verdict == RequestFigures::Verdict::kUnanswered || requests->may_await_batch;
      const int waiting = unanswered ? requests->unread + requests->abandoned : 0;
      stuck_ =
          find_stuck_pool(*scan, *connections_, waiting, threads - fewest_threads_, settings.thread_rules);
      if (stuck_)
        stuck_->subject = before ? before->subject : stuck_->peer.empty() ? stuck_->name : stuck_->peer;
    }
    return stuck_;
  }

  StopMeter meter_;
  StalledExecutors executors_;
  std::map<int, Waiting> waiting_;  // by port
  int fewest_threads_ = 0;
  Nanos fewest_at_{};
  std::shared_ptr<const ConnectionScan> connections_;
  RequestJudge judge_;
  RequestFigures requests_;
  std::shared_ptr<const ThreadScan> threads_;
  std::optional<StuckPool> stuck_;
};

}  // namespace

Plugin stops_plugin() {
  return {.name = "health",
          .summary = "Whether the application is stopped, waits for a disk, or leaves requests waiting.",
          .sources = {&Facts::waits, &Facts::process, &Facts::threads, &Facts::jvm_stats},
          .needs = {&Figures::pool_load, &Figures::threads},
          .gives = {&Figures::stops},
          .metrics = {&kStoppedNow, &kStoppedTimeRatio, &kStoppedMax, &kDiskBlockedThreads, &kAcceptQueue,
                      &kWaitingRequests, &kWaitingRequestsMax, &kBusiestPeerConnections},
          .make = make_collector<StopsCollector>};
}

}  // namespace jvmpulse
