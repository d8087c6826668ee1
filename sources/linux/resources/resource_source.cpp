#include "sources/linux/resources/resource_source.h"

#include <cmath>
#include <utility>

#include "base/text.h"
#include "sources/linux/proc/process_files.h"
#include "sources/linux/resources/resource_parsers.h"

namespace jvmpulse {

ResourceSource::ResourceSource(std::shared_ptr<const Process> process, std::shared_ptr<TaskGroup> tasks)
    : process_(std::move(process)), files_(process_->host), mappings_(process_, std::move(tasks)) {}

Result<ResourceReading> ResourceSource::read() {
  const auto now = process_->host->now();
  const auto status = files_.read(process_->directory, "status");
  if (!status) return status.problem();
  if (limits_.due(now)) read_limits(*status, now);

  ResourceReading reading{.at = now,
                          .process = parse_process_memory(*status),
                          .cgroup = read_memory(),
                          .threads = read_threads(*status),
                          .mappings = mappings_.count(parse_kibibytes(*status, "VmSize:"), now)};
  if (reading.process && reading.process->swapped > 0) {
    const auto stat = files_.read(process_->directory, "stat");
    if (stat) reading.process->major_faults = parse_major_faults(*stat);
  }
  if (!reading.cgroup) membership_.note_failure(now);
  const auto open = descriptors_.count(*process_, now);
  reading.file_descriptors =
      open ? Result(Allowance{*open, max_descriptors_}) : explain_refusal(*process_, open.problem());
  return reading;
}

void ResourceSource::read_limits(std::string_view status, std::chrono::nanoseconds now) {
  const std::string limits = files_.read(process_->directory, "limits").optional().value_or("");
  const auto finite = [&](std::string_view title) {
    const auto limit = parse_soft_limit(limits, title);
    return limit && std::isfinite(*limit) ? limit : std::nullopt;
  };
  max_descriptors_ = finite("Max open files");
  max_user_threads_ = finite("Max processes");
  if (max_user_threads_ && uid_map_.empty())
    uid_map_ = process_->directory.read_kernel_file("uid_map").optional().value_or("");
  if (is_exempt_from_nproc(status, uid_map_)) max_user_threads_.reset();

  const auto moved = membership_.needs_locating(*process_, files_, now);
  if (!moved) {
    memory_limit_ = moved.problem();
    return;
  }
  if (*moved) {
    memory_cgroup_ = locate_own_cgroup(*process_, membership_.text(), "memory");
    pids_cgroup_ = locate_own_cgroup(*process_, membership_.text(), "pids");
  }
  memory_limit_ = memory_cgroup_ ? find_memory_limit(*memory_cgroup_) : memory_cgroup_.problem();
  if (memory_cgroup_.failed_with(Reason::kNotFound)) memory_limit_ = std::optional<BindingLimit>();
  pids_limit_ = pids_cgroup_ ? find_pids_limit(*pids_cgroup_) : std::nullopt;
}

Result<std::optional<CgroupMemory>> ResourceSource::read_memory() {
  if (!memory_limit_) return memory_limit_.problem();
  const std::optional<BindingLimit>& binding = *memory_limit_;
  if (!binding) return std::optional<CgroupMemory>();
  const auto memory = read_cgroup_memory(files_, *memory_cgroup_, *binding);
  if (!memory) return memory.problem();
  return memory.optional();
}

std::optional<ThreadAllowance> ResourceSource::read_threads(std::string_view status) {
  const auto in_cgroup = pids_limit_ ? read_cgroup_pids(files_, *pids_cgroup_, *pids_limit_) : std::nullopt;
  const auto own = parse_amount(find_keyed_line(status, "Threads:").value_or(""));
  const auto uid = parse_real_uid(status);
  if (!own) return in_cgroup;
  if (!max_user_threads_ || !uid) return in_cgroup ? *in_cgroup : ThreadAllowance{{.used = *own}};
  const ThreadAllowance of_user = user_threads_.count(*process_, *uid, *own, *max_user_threads_);
  if (!in_cgroup || in_cgroup->limit >= *max_user_threads_ - of_user.used + in_cgroup->used) return of_user;
  ThreadAllowance binding = *in_cgroup;
  binding.may_be_used_up_unseen = of_user.may_be_used_up_unseen;
  return binding;
}

}  // namespace jvmpulse
