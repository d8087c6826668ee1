#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sources/linux/cgroup/cgroup_clock.h"
#include "sources/linux/proc/cpu_clock.h"
#include "sources/linux/proc/cpu_readings.h"

namespace jvmpulse {

// Follows a process between two readings: keeps its CPU time of each beat, and tells when it has changed.
//
// For the process's clock the kernel walks every thread. So where there are many, the cgroup's counter stands
// in, for as long as the two agree at each reading. That shows that the process is alone there.
class ProcessProbe {
 public:
  using Time = std::chrono::nanoseconds;
  static constexpr int kManyThreads = 32;
  static constexpr Time kDistrustOfCgroup = std::chrono::minutes(10);

  ProcessProbe(std::shared_ptr<const Process> process, std::shared_ptr<CpuClock> clock)
      : process_(std::move(process)), clock_(std::move(clock)) {}

  // On a beat with no reading, given the stat of the first thread.
  bool has_changed(const TaskStat& stat);
  // With each reading. Gives the beats since the one before.
  std::vector<CpuBeat> take_beats(const ProcessReading& reading, const TaskStat& stat);

 private:
  struct Start {
    CpuBeat reading;
    int threads = 0;
    std::int64_t resident_pages = 0;
    std::optional<double> cores;  // since the reading before
    std::optional<Time> of_cgroup;
  };

  std::optional<Time> read_cpu();
  std::optional<Time> read_cgroup(const ProcessReading& reading);

  std::shared_ptr<const Process> process_;
  std::shared_ptr<CpuClock> clock_;
  std::optional<Start> start_;
  std::vector<CpuBeat> beats_;
  bool is_in_use_ = false;
  std::optional<CgroupClock> cgroup_;
  bool trusts_cgroup_ = false;
  Time cgroup_due_{};
};

}  // namespace jvmpulse
