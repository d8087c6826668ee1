#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "base/slow_lane.h"
#include "sources/linux/proc/process.h"
#include "sources/linux/resources/resource_readings.h"

namespace jvmpulse {

// How many memory mappings a process has. The kernel gives no count but the lines of /proc/PID/maps, and
// holds the process's lock on its mappings while it writes each piece. So they are counted once a minute,
// sooner if the virtual size moves, and often only while they grow fast. A long list is finished on the slow
// lane.
class MappingCounter {
 public:
  static constexpr std::chrono::seconds kShortestWait{2};
  static constexpr std::chrono::seconds kLongestWait{60};

  // Without `tasks`, a list of any length is read at once.
  MappingCounter(std::shared_ptr<const Process> process, std::shared_ptr<TaskGroup> tasks);

  // The newest count.
  Result<DatedAllowance> count(std::optional<double> virtual_size, std::chrono::nanoseconds now);

 private:
  void start(std::chrono::nanoseconds now);
  void take(const Posted<double>& lines);

  std::shared_ptr<const Process> process_;
  std::shared_ptr<TaskGroup> tasks_;
  std::shared_ptr<LatestResult<double>> pending_;  // null unless a count is under way
  TaskHandle task_;

  Result<DatedAllowance> newest_ = Problem{.reason = Reason::kFirstSample};
  std::optional<double> limit_;
  std::optional<std::chrono::nanoseconds> started_at_;
  std::optional<double> size_at_start_;
  std::chrono::nanoseconds wait_ = kLongestWait;
  std::chrono::nanoseconds wait_if_size_moves_ = kShortestWait;
};

}  // namespace jvmpulse
