#include "sources/linux/resources/user_threads.h"

#include <string>

#include "sources/linux/resources/resource_parsers.h"

namespace jvmpulse {

ThreadAllowance UserThreads::count(const Process& process, unsigned uid, double own_threads, double limit) {
  if (process.host->now() >= due_) count_others(process, uid, own_threads, limit);
  const double used = own_threads + others_;
  return {{.used = used, .limit = limit},
          ThreadAllowance::Limit::kRlimitNproc,
          hidden_ > 0 && used + hidden_ >= limit};
}

void UserThreads::count_others(const Process& process, unsigned uid, double own_threads, double limit) {
  constexpr std::chrono::seconds kShortestWait{5};
  constexpr std::chrono::milliseconds kWaitPerProcess{20};
  constexpr double kNegligibleShare = 0.05;
  const Directory& procfs = process.host->procfs;
  due_ = process.host->now() + kShortestWait;
  others_ = hidden_ = 0;
  const auto all = parse_machine_threads(procfs.read_kernel_file("loadavg").optional().value_or(""));
  if (all && *all - own_threads < kNegligibleShare * limit) return;
  const auto pids = procfs.list_numbers();
  if (!pids) return;

  due_ += std::ssize(*pids) * kWaitPerProcess;
  double seen = own_threads;
  for (const int pid : *pids) {
    // The folder belongs to the process's user and has a link for each thread, which spares reading a file.
    const auto tasks = procfs.status(std::to_string(pid) + "/task");
    if (pid == process.pid || !tasks || tasks->st_nlink < 2) continue;
    const auto threads = static_cast<double>(tasks->st_nlink - 2);
    seen += threads;
    if (tasks->st_uid == uid) others_ += threads;
  }
  // Some begin and end between the two counts.
  if (all && seen < 0.8 * *all) hidden_ = *all - seen;
}

}  // namespace jvmpulse
