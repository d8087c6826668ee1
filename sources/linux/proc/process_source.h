#pragma once

#include "base/recheck.h"
#include "sources/linux/proc/cpu_clock.h"
#include "sources/linux/proc/cpu_readings.h"
#include "sources/linux/proc/cpu_split.h"
#include "sources/linux/proc/process_probe.h"

namespace jvmpulse {

// A process's CPU time and memory. kProcessGone tells that its life is over.
//
// For the process's stat the kernel walks every thread, and the first thread's stat has all of it but the
// split into user and system time. So a process with many threads has that split read only every few seconds,
// unless it is at work and not resting: a guess that ran ahead in one mode cannot be taken back.
class ProcessSource {
 public:
  static constexpr int kThreadsWalkedPerSecond = 250;
  static constexpr std::chrono::seconds kLongestBetweenSplits{10};
  static constexpr std::chrono::milliseconds kMostCpuBetweenSplits{100};

  explicit ProcessSource(std::shared_ptr<const Process> process,
                         std::shared_ptr<CpuClock> clock = std::make_shared<CpuClock>())
      : process_(std::move(process)),
        clock_(std::move(clock)),
        files_(process_->host),
        probe_(process_, clock_) {}

  Result<ProcessReading> read();
  // Whether it has ended or stopped, or its threads, memory or use of CPU have changed since the last read.
  bool probe();

 private:
  std::shared_ptr<const Process> process_;
  std::shared_ptr<CpuClock> clock_;
  PolledFiles files_;
  ProcessProbe probe_;
  std::string first_thread_stat_ = "task/" + std::to_string(process_->pid) + "/stat";
  std::chrono::nanoseconds whole_stat_due_{};
  std::chrono::nanoseconds cpu_at_split_{};
  Recheck split_check_;
  bool has_many_threads_ = false;
  CpuSplit split_;
};

}  // namespace jvmpulse
