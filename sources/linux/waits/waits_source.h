#pragma once

#include <memory>
#include <string>

#include "sources/linux/sockets/socket_reader.h"
#include "sources/linux/threads/ran_threads.h"
#include "sources/linux/waits/halt_reader.h"
#include "sources/linux/waits/wait_reader.h"

namespace jvmpulse {

// Whether a process gets on with its work, as far as /proc shows.
//
// All threads of a server are scanned at first, after they have grown in number, and when many of those
// sampled wait on sockets. The scan is repeated while requests wait, or many threads wait for one peer.
class WaitsSource {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr int kManyThreads = 16;
  static constexpr Time kBetweenThreadScans = std::chrono::milliseconds(2900);
  // A thread takes about 20 microseconds to read.
  static constexpr Time kRestForEachThread = std::chrono::milliseconds(4);
  // After a scan that found nothing, the sample alone starts another only after this many rests.
  static constexpr int kRestsAfterNothing = 20;

  explicit WaitsSource(std::shared_ptr<const Process> process,
                       std::shared_ptr<RanThreads> ran = std::make_shared<RanThreads>())
      : process_(std::move(process)),
        ran_(std::move(ran)),
        files_(process_->host),
        halts_(process_),
        sockets_(process_),
        waits_(process_) {}

  Result<WaitsReading> read();

 private:
  bool thread_scan_is_due(int threads, const ConnectionScan& connections, Time now);
  void scan_threads(const ConnectionScan& connections, Time now);

  std::shared_ptr<const Process> process_;
  std::shared_ptr<RanThreads> ran_;
  PolledFiles files_;
  std::string first_thread_stat_ = "task/" + std::to_string(process_->pid) + "/stat";
  HaltReader halts_;
  SocketReader sockets_;
  WaitReader waits_;

  std::shared_ptr<const ThreadScan> thread_scan_;
  int scans_owed_ = 1;
  int fewest_threads_ = 0;  // since growth last called for a scan
  Time scanned_at_{};
  Time rest_{};
};

}  // namespace jvmpulse
