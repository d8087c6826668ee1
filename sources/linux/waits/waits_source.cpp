#include "sources/linux/waits/waits_source.h"

#include <algorithm>
#include <utility>

namespace jvmpulse {

Result<WaitsReading> WaitsSource::read() {
  const auto stat = process_->read_stat(files_, first_thread_stat_);
  if (!stat) return stat.problem();
  const Time now = process_->host->now();
  WaitsReading reading{
      .at = now, .halt = halts_.read(stat->state, now), .accept_queues = sockets_.read_accept_queues(now)};
  if (reading.halt != Halt::kNone) return reading;  // no thread waits of its own accord

  reading.blocked = waits_.sample(stat->threads, sockets_.is_server(), now);
  if (!sockets_.is_server()) {
    full_scan_.reset();
  } else if (full_scan_is_due(stat->threads, now)) {
    take_full_scan(now);
  }
  reading.full_scan = full_scan_;
  return reading;
}

bool WaitsSource::full_scan_is_due(int threads, Time now) {
  if (fewest_threads_ == 0 || threads < fewest_threads_) fewest_threads_ = threads;
  if (threads >= fewest_threads_ + std::max(kManyThreads, fewest_threads_ / 8)) {
    fewest_threads_ = threads;
    looks_owed_ = 3;  // requests begin to wait only once the pool is full
  }
  const Time rested = now - looked_at_;
  return looks_owed_ > 0 ? rested >= rest_
                         : waits_.many_wait_on_sockets() && rested >= kRestsAfterNothing * rest_;
}

void WaitsSource::take_full_scan(Time now) {
  FullScan look{.threads = waits_.look_at_all(now)};
  const std::size_t items = look.threads.size() + sockets_.look_at_connections(look);
  looked_at_ = now;
  rest_ = std::max(kBetweenFullScans, kRestForEachItem * static_cast<std::int64_t>(items));

  const bool wait_for_peer = look.busiest_peer && look.busiest_peer->connections >= kManyThreads / 2 &&
                             std::ranges::count(look.threads, true, &ThreadWait::on_socket) >= kManyThreads;
  const bool suspicious = wait_for_peer || sockets_.saw_unread_bytes();
  looks_owed_ = std::max(looks_owed_ - 1, suspicious ? 1 : 0);
  full_scan_ = suspicious ? std::make_shared<const FullScan>(std::move(look)) : nullptr;
}

}  // namespace jvmpulse
