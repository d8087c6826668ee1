#pragma once

#include <memory>
#include <string>

#include "sources/linux/sockets/socket_reader.h"
#include "sources/linux/waits/halt_reader.h"
#include "sources/linux/waits/wait_reader.h"

namespace jvmpulse {

// Whether a process gets on with its work, as far as /proc shows.
//
// A full scan reads every thread and connection of a server. One is taken at first, after its threads have
// grown in number, and when many of those sampled wait on sockets. It is repeated while requests lie unread
// or many threads wait for one peer.
class WaitsSource {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr int kManyThreads = 16;
  static constexpr Time kBetweenFullScans = std::chrono::milliseconds(2900);
  // Of each thread or socket that a look reads, which takes about 20 microseconds.
  static constexpr Time kRestForEachItem = std::chrono::milliseconds(4);
  // After a look that found nothing, the sample alone starts another only after this many rests.
  static constexpr int kRestsAfterNothing = 20;

  explicit WaitsSource(std::shared_ptr<const Process> process)
      : process_(std::move(process)),
        files_(process_->host),
        halts_(process_),
        sockets_(process_),
        waits_(process_) {}

  Result<WaitsReading> read();

 private:
  bool full_scan_is_due(int threads, Time now);
  void take_full_scan(Time now);

  std::shared_ptr<const Process> process_;
  PolledFiles files_;
  std::string first_thread_stat_ = "task/" + std::to_string(process_->pid) + "/stat";
  HaltReader halts_;
  SocketReader sockets_;
  WaitReader waits_;

  std::shared_ptr<const FullScan> full_scan_;
  int looks_owed_ = 1;
  int fewest_threads_ = 0;  // since growth last called for a look
  Time looked_at_{};
  Time rest_{};
};

}  // namespace jvmpulse
