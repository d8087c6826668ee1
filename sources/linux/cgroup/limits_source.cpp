#include "sources/linux/cgroup/limits_source.h"

#include <sched.h>

#include <array>
#include <cmath>

#include "base/text.h"
#include "sources/linux/cgroup/cgroup_parsers.h"

namespace jvmpulse {
namespace {

Result<double> read_quota_cores(PolledFiles& files, const CgroupLineage& cgroup, const std::string& level) {
  const std::string name = level + (cgroup.v2 ? "cpu.max" : "cpu.cfs_quota_us");
  auto text = files.read(cgroup.mount, name);
  // The root has no such file, and neither has a cgroup whose parent keeps the controller to itself.
  if (text.failed_with(Reason::kNotFound)) text = std::string("max");
  if (!text) return text.problem();
  auto cores = parse_quota_cores(*text);
  if (!cores && !cgroup.v2) {
    const auto period = files.read(cgroup.mount, level + "cpu.cfs_period_us");
    if (!period) return period.problem();
    cores = parse_quota_cores(*text + ' ' + *period);
  }
  if (cores) return *cores;
  return Problem{Reason::kMalformed, cgroup.mount.path_of(name) + ": not a quota and a period"};
}

std::optional<int> read_cpuset_cpus(PolledFiles& files, const CgroupLineage& cgroup) {
  for (const std::string& level : cgroup.levels) {
    for (const char* name : {cgroup.v2 ? "cpuset.cpus.effective" : "cpuset.effective_cpus", "cpuset.cpus"}) {
      const auto text = files.read(cgroup.mount, level + name);
      if (const auto count = text ? count_cpu_list(*text) : std::nullopt) return count;
    }
  }
  return std::nullopt;
}

// The system call is far cheaper than the status file, but knows only the pids of our own namespace.
std::optional<int> read_affinity_cpus(PolledFiles& files, const Process& process) {
  if (process.host->own_pid_namespace) {
    std::array<cpu_set_t, 8> mask;  // the kernel's most, 8192 CPUs
    if (::sched_getaffinity(process.pid, sizeof mask, mask.data()) == 0) {
      return CPU_COUNT_S(sizeof mask, mask.data());
    }
  }
  const auto status = files.read(process.directory, "status");
  return status ? count_cpu_list(find_keyed_line(*status, "Cpus_allowed_list:").value_or("")) : std::nullopt;
}

}  // namespace

LimitsSource::LimitsSource(std::shared_ptr<const Process> process)
    : process_(std::move(process)), files_(process_->host) {}

Result<CpuLimits> LimitsSource::read() {
  CpuLimits limits{.at = process_->host->now()};
  limits.affinity_cpus = read_affinity_cpus(files_, *process_);
  if (may_be_partition_) {
    const auto partition = process_->host->procfs.read_kernel_file("ppc64/lparcfg");
    may_be_partition_ = static_cast<bool>(partition);
    if (partition) limits.hypervisor_cores = parse_partition_cores(*partition);
  }
  limits.cgroup = read_cgroup(limits.at);
  return limits;
}

Result<CgroupCpu> LimitsSource::read_cgroup(std::chrono::nanoseconds now) {
  const bool looks = membership_check_.due(now) || !is_located_;
  const auto moved = looks ? membership_.needs_locating(*process_, files_, now) : false;
  is_located_ = false;
  if (!moved) return moved.problem();
  if (*moved) {
    cpu_ = locate_cgroup(*process_, membership_.text(), "cpu");
    cpuset_ = locate_cgroup(*process_, membership_.text(), "cpuset");
    unified_ = locate_own_cgroup(*process_, membership_.text(), "pressure");  // no v1 hierarchy has that name
  }
  auto cgroup = read_located();
  is_located_ = static_cast<bool>(cgroup);
  if (!cgroup) membership_.note_failure(now);
  return cgroup;
}

Result<CgroupCpu> LimitsSource::read_located() {
  CgroupCpu result;
  if (cpuset_) result.cpuset_cpus = read_cpuset_cpus(files_, *cpuset_);
  if (cpu_.failed_with(Reason::kNotFound)) return result;
  if (!cpu_) return cpu_.problem();

  const std::string* governing = &cpu_->levels.front();
  for (const std::string& level : cpu_->levels) {
    const auto cores = read_quota_cores(files_, *cpu_, level);
    if (!cores) return cores.problem();
    if (std::isinf(*cores) || (result.quota_cores && *result.quota_cores <= *cores)) continue;
    result.quota_cores = *cores;
    governing = &level;
  }
  if (const auto text = files_.read(cpu_->mount, *governing + "cpu.stat")) {
    result.throttling = parse_throttling(*text);
    result.throttling_origin = membership_.text() + *governing;
  }
  if (unified_) {
    const auto text = files_.read(unified_->mount, unified_->levels.front() + "cpu.pressure");
    if (text) result.pressure = parse_pressure(*text);
  }
  return result;
}

}  // namespace jvmpulse
