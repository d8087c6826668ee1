#include "sources/linux/threads/task_reader.h"

#include <algorithm>
#include <array>

namespace jvmpulse {
namespace {

template <typename T>
Result<T> missing_means_ended(Result<T> result) {
  return result.failed_with(Reason::kNotFound) ? Problem{.reason = Reason::kProcessGone} : std::move(result);
}

}  // namespace

Result<TaskReader> TaskReader::open(const Process& process) {
  auto tasks = process.directory.subdirectory("task");
  if (!tasks) return tasks.problem();
  TaskReader reader(std::move(*tasks));
  const auto tids = reader.list();
  if (!tids) return tids.problem();
  if (tids->empty()) return Problem{Reason::kProcessGone, process.directory.path_of("task") + ": no threads"};
  // Some kernels have the file but keep it at "0 0 0".
  const auto gives_run_time = [&](int tid) {
    const auto file = reader.open_times(tid);
    return file && reader.read_times(*file).optional().value_or(SchedStat{}).run.count() > 0;
  };
  reader.has_schedstat_ = std::any_of(tids->begin(), tids->end(), gives_run_time);
  return reader;
}

std::optional<std::size_t> TaskReader::count() const {
  if (!live_) return std::nullopt;
  const auto status = tasks_.status(".");
  // Each thread is a subdirectory, and so a link, beside "." and "..".
  return status && status->st_nlink > 2 ? std::optional<std::size_t>(status->st_nlink - 2) : std::nullopt;
}

Result<TaskStat> TaskReader::read_stat(int tid) const {
  return missing_means_ended(read_task_stat(tasks_, std::to_string(tid) + "/stat"));
}

Result<File> TaskReader::open_times(int tid) const {
  return missing_means_ended(
      tasks_.open_kernel_file(std::to_string(tid) + (has_schedstat_ ? "/schedstat" : "/stat")));
}

Result<SchedStat> TaskReader::read_times(const File& file) const {
  std::array<char, 2048> buffer;
  const auto text = file.read_at(0, buffer);
  if (!text) return text.problem();
  if (has_schedstat_) {
    if (const auto times = parse_schedstat(*text)) return *times;
  } else if (const auto stat = parse_task_stat(*text)) {
    return SchedStat{.run = stat->user + stat->system};
  }
  return Problem{Reason::kMalformed, file.path() + ": no CPU times"};
}

}  // namespace jvmpulse
