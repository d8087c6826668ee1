#pragma once

#include <optional>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// The files under /proc/PID/task. A thread that has ended gives kProcessGone.
class TaskReader {
 public:
  static Result<TaskReader> open(const Process& process);

  Result<std::vector<int>> list() const { return tasks_.list_numbers(); }
  // Without listing them, where procfs is real.
  std::optional<std::size_t> count() const;
  Result<TaskStat> read_stat(int tid) const;
  Result<File> open_times(int tid) const;
  Result<SchedStat> read_times(const File& file) const;

  // Without schedstat, times come from stat: in steps of 10 ms, and with no run-queue time.
  bool has_schedstat() const { return has_schedstat_; }
  // Only a real procfs answers anew on a file that stays open.
  bool is_live() const { return live_; }

 private:
  explicit TaskReader(Directory tasks) : tasks_(std::move(tasks)), live_(tasks_.is_on_procfs()) {}

  Directory tasks_;
  bool live_;
  bool has_schedstat_ = true;
};

}  // namespace jvmpulse
