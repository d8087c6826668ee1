#pragma once

#include <bitset>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/recheck.h"
#include "sources/linux/proc/process.h"
#include "sources/linux/waits/waits_reading.h"

namespace jvmpulse {

// What a process's threads wait for. A tick samples a few that have just stopped running and a few in
// turn, and follows those that it found blocked; so its cost does not grow with their number.
class WaitReader {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr std::size_t kSampledWhenCalm = 3;
  static constexpr std::size_t kSampledWhenBlocked = 64;
  static constexpr std::size_t kMostFollowed = 256;
  static constexpr std::size_t kMostInAScan = 8192;

  explicit WaitReader(std::shared_ptr<const Process> process) : process_(std::move(process)) {}

  // Call once a tick. Only a server's threads are asked whether they wait on a socket.
  std::vector<BlockedThread> sample(int threads, bool is_server, Time now,
                                    std::vector<int> fallen_still = {});
  bool many_wait_on_sockets() const { return 2 * on_socket_.count() >= on_socket_.size(); }

  bool kernel_hides_waits() const { return !kernel_named_one_ && unnamed_sleeps_ >= 8; }

  ThreadScan scan_all(Time now);

 private:
  struct Rest {
    Time ran{};  // its CPU time so far
    Time since{};
  };
  using Rests = std::map<int, Rest>;

  std::optional<int> next_in_turn(int threads);
  Rest rest_of(int tid, const TaskStat& stat, const Rests& before, Time now) const;
  Result<TaskStat> read_stat(int tid) const;
  std::string read_kernel_function(int tid, const TaskStat& stat);

  std::shared_ptr<const Process> process_;
  std::vector<int> turns_;  // the next is last
  std::size_t listed_ = 0;
  Recheck calm_turns_;
  std::bitset<8> on_socket_;  // of the newest samples
  Rests blocked_;
  Rests scanned_;
  bool kernel_named_one_ = false;
  std::size_t unnamed_sleeps_ = 0;
};

}  // namespace jvmpulse
