#include "sources/linux/perf/perf_rights.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "base/text.h"
#include "sources/linux/proc/capabilities.h"

namespace jvmpulse {
namespace {

constexpr unsigned kPerfmonCapability = 38;  // older headers lack CAP_PERFMON
// Debian and Ubuntu have higher levels, at which only SYS_ADMIN counts.
constexpr int kHighestOpenLevel = 2;

std::optional<int> read_perf_setting(const Directory& procfs, const std::string& name) {
  const auto text = procfs.read_kernel_file("sys/kernel/perf_event_" + name);
  return text ? parse_integer<int>(trim(*text)) : std::nullopt;
}

}  // namespace

PerfRights PerfRights::read(const Directory& procfs) {
  const OwnCapabilities capabilities(procfs);
  const std::string status = procfs.read_kernel_file("self/status").optional().value_or("");
  PerfRights rights{.paranoid = read_perf_setting(procfs, "paranoid"),
                    .has_perfmon = capabilities.has(kPerfmonCapability),
                    .has_sys_admin = capabilities.has(CAP_SYS_ADMIN),
                    .has_seccomp_filter = find_keyed_line(status, "Seccomp:") == "2"};
  rlimit limit{};
  ::getrlimit(RLIMIT_MEMLOCK, &limit);
  if (limit.rlim_cur != RLIM_INFINITY && !capabilities.has(CAP_IPC_LOCK)) {
    const long for_each_cpu = 1024L * read_perf_setting(procfs, "mlock_kb").value_or(0);
    rights.lockable =
        limit.rlim_cur + static_cast<std::size_t>(for_each_cpu * ::sysconf(_SC_NPROCESSORS_ONLN));
  }
  return rights;
}

Problem PerfRights::explain(int error) const {
  if (error == ESRCH) return {.reason = Reason::kProcessGone};
  std::string detail = "perf_event_open: " + std::generic_category().message(error);
  if (error == EMFILE || error == ENFILE)
    return {Reason::kReadError, detail, "Raise jvmpulse's limit on open files, ulimit -n."};
  const bool is_filtered = has_seccomp_filter && (error == EPERM || (error == ENOSYS && paranoid));
  if (!is_filtered && error != EPERM && error != EACCES) return {Reason::kPerfUnsupported, detail};

  std::string remedy;
  if (is_filtered) {
    detail += "; a seccomp filter refuses the call";
    remedy =
        has_perfmon || has_sys_admin
            ? "Allow perf_event_open in the container's seccomp profile, or in the unit's SystemCallFilter."
            : "Add the capability PERFMON, which opens a container's default seccomp profile: the chart's "
              "value is profiling.enabled. Under systemd, add SystemCallFilter=perf_event_open.";
  }
  if (paranoid > kHighestOpenLevel && !has_sys_admin) {
    detail += fmt::format("; kernel.perf_event_paranoid is {}, and jvmpulse lacks the capability SYS_ADMIN",
                          *paranoid);
    remedy += remedy.empty() ? "Set" : " Also set";
    remedy += " kernel.perf_event_paranoid to 2, or add the capability SYS_ADMIN.";
  }
  if (!remedy.empty()) return {Reason::kPerfForbidden, detail, remedy};
  if (has_perfmon || has_sys_admin) {
    return {
        Reason::kPerfForbidden, detail + "; jvmpulse has the capability, so a security module refuses",
        "Allow perf events in the policy of SELinux or AppArmor. In a user namespace, capabilities do not "
        "count."};
  }
  return {Reason::kPerfForbidden, detail + "; jvmpulse lacks the capability PERFMON",
          "Add the capability PERFMON, or SYS_ADMIN before Linux 5.9."};
}

}  // namespace jvmpulse
