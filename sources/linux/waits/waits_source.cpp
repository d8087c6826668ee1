#include "sources/linux/waits/waits_source.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {
namespace {

bool many_requests_wait(const ConnectionScan& connections) {
  return connections.suspicious && connections.waiting.size() >= 4;
}

}  // namespace

Result<WaitsReading> WaitsSource::read() {
  const auto stat = process_->read_stat(files_, first_thread_stat_);
  if (!stat) return stat.problem();
  const Time now = process_->host->now();
  WaitsReading reading{.at = now,
                       .halt = halts_.read(stat->state, now),
                       .accept_queues = sockets_.read_accept_queues(now),
                       .connections = sockets_.read_connections(now, scans_owed_ > 0)};
  if (reading.halt != Halt::kNone) return reading;  // no thread waits of its own accord

  reading.blocked = waits_.sample(stat->threads, sockets_.is_server(), now, ran_->take_fallen_still());
  if (const auto connections = reading.connections.optional().value_or(nullptr); !connections) {
    thread_scan_.reset();
  } else if (thread_scan_is_due(stat->threads, *connections, now)) {
    scan_threads(*connections, now);
  }
  reading.thread_scan = thread_scan_;
  reading.kernel_hides_waits = waits_.kernel_hides_waits();
  return reading;
}

bool WaitsSource::thread_scan_is_due(int threads, const ConnectionScan& connections, Time now) {
  if (fewest_threads_ == 0 || threads < fewest_threads_) fewest_threads_ = threads;
  if (threads >= fewest_threads_ + std::max(kManyThreads, fewest_threads_ / 8)) {
    fewest_threads_ = threads;
    scans_owed_ = 3;  // requests begin to wait only once the pool is full
  }
  const Time rested = now - scanned_at_;
  return scans_owed_ > 0 || many_requests_wait(connections)
             ? rested >= rest_
             : waits_.many_wait_on_sockets() && rested >= kRestsAfterNothing * rest_;
}

void WaitsSource::scan_threads(const ConnectionScan& connections, Time now) {
  ThreadScan threads = waits_.scan_all(now);
  scanned_at_ = now;
  rest_ = std::max(kBetweenThreadScans, kRestForEachThread * std::ssize(threads));

  const bool wait_for_peer =
      !connections.peers.empty() &&
      std::ranges::count(threads, ThreadWait::On::kSocket, &ThreadWait::on) >= kManyThreads;
  const bool suspicious = wait_for_peer || many_requests_wait(connections);
  scans_owed_ = std::max(scans_owed_ - 1, suspicious ? 1 : 0);
  thread_scan_ = suspicious ? std::make_shared<const ThreadScan>(std::move(threads)) : nullptr;
}

}  // namespace jvmpulse
