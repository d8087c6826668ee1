#include "collectors/stops/stops_collector.h"

#include <algorithm>
#include <map>
#include <utility>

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

class StopsCollector final : public Collector {
 public:
  State collect(const Facts& facts, const Settings& settings, Figures& figures, Report& report) override {
    if (!facts.waits) return facts.waits.problem();
    const WaitsReading& reading = *facts.waits;
    StopFigures& health = figures.stops.emplace();
    stops_.update(facts, settings.window_of(Settings::kPeakWindow), health);
    health.disk_wait = disk_wait_of(reading.blocked, settings);
    health.stuck_pool = follow_pools(facts, settings);

    if (health.stop) report.add(kStoppedNow, health.stop->seconds, {name_of(health.stop->cause)});
    if (health.stopped_time) {
      report.add(kStoppedTimeRatio, health.stopped_time->ratio);
      report.add(kStoppedMax, health.stopped_time->longest_seconds);
    }
    if (reading.halt == Halt::kNone) {
      report.add(kDiskBlockedThreads, health.disk_wait ? health.disk_wait->threads : 0);
    }
    if (!reading.accept_queues) return State::ok();  // the checkup gives the reason
    const std::vector<AcceptQueue>& queues = *reading.accept_queues;
    health.accept_backlog = follow_queues(queues, reading.at);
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

  const std::optional<StuckPool>& follow_pools(const Facts& facts, const Settings& settings) {
    const int threads = facts.process ? facts.process->threads : fewest_threads_;
    if (fewest_threads_ == 0 || threads <= fewest_threads_ || facts.now - fewest_at_ > kThreadsAreNewFor) {
      fewest_threads_ = threads;
      fewest_at_ = facts.now;
    }
    if (const auto& look = facts.waits->full_scan; std::exchange(look_, look) != look) {
      stuck_ = look ? find_stuck_pool(*look, threads - fewest_threads_, settings.thread_rules) : std::nullopt;
    }
    return stuck_;
  }

  StopMeter stops_;
  std::map<int, Waiting> waiting_;  // by port
  int fewest_threads_ = 0;
  Nanos fewest_at_{};
  std::shared_ptr<const FullScan> look_;
  std::optional<StuckPool> stuck_;
};

}  // namespace

Plugin stops_plugin() {
  return {.name = "health",
          .summary = "Whether the application is stopped, waits for a disk, or leaves connections waiting.",
          .sources = {&Facts::waits, &Facts::process, &Facts::threads, &Facts::jvm_stats},
          .gives = {&Figures::stops},
          .metrics = {&kStoppedNow, &kStoppedTimeRatio, &kStoppedMax, &kDiskBlockedThreads, &kAcceptQueue},
          .make = make_collector<StopsCollector>};
}

}  // namespace jvmpulse
