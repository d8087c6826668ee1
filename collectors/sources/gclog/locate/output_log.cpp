#include "collectors/sources/gclog/locate/output_log.h"

#include <fmt/core.h>

#include <utility>

#include "collectors/sources/gclog/locate/container_log.h"

namespace jvmpulse {
namespace {

LocatedLog output_at(const std::shared_ptr<const Process>& process, Directory root, const std::string& path,
                     LogPlace place) {
  const SplitPath split = split_path(path);
  return {.files = {std::make_shared<const Directory>(std::move(root)), split.folder,
                    LogNames::written_as(split.name)},
          .place = place,
          .writer_started = started_at(*process),
          .writer = process};
}

Result<LocatedLog> find_redirect(const std::shared_ptr<const Process>& process, int descriptor,
                                 const FileId& id, const std::string& reported) {
  auto root = process->open_root();
  if (!root) return explain_refusal(*process, root.problem());
  const std::string path = within_root(*process, std::string(without_deleted_mark(reported)));
  LocatedLog log = output_at(process, std::move(*root), path, LogPlace::kRedirect);
  log.open_file = id;
  log.held_descriptor = descriptor;  // Whoever started the JVM may have opened it outside the JVM's root.
  return log;
}

// The container's log has the output of its first process. A JVM begun by `kubectl exec` has another pipe.
bool has_pipe_of_its_own(const Process& process, const std::string& entry, const std::string& pipe) {
  if (process.own_pid == process.pid) return false;
  const auto root = process.open_root();
  if (!root) return false;
  // Where a pod shares its pids, the first is its pause process, and AppArmor would log each look at that.
  const auto cgroup_of = [&](int pid) {
    return root->read_kernel_file(fmt::format("/proc/{}/cgroup", pid)).optional();
  };
  if (cgroup_of(1) != cgroup_of(process.own_pid)) return false;
  const auto first = root->read_link("/proc/1/" + entry);
  return first && first->starts_with("pipe:") && *first != pipe;
}

Result<LocatedLog> find_in_runtime(const std::shared_ptr<const Process>& process) {
  auto machine = Directory::open("/");
  if (!machine) return machine.problem();
  const auto path = find_container_log(*machine, process->host->logs_path, process->container.container_id);
  const auto file = path ? machine->open_file(*path) : path.problem();
  const auto status = file ? file->status() : file.problem();
  if (status.failed_with(Reason::kPermissionDenied)) {
    return Problem{
        Reason::kGcLogUnreadable, status.problem().detail,
        "Containers' logs belong to root: run jvmpulse as root, or with the capability DAC_READ_SEARCH."};
  }
  if (!status) {
    return Problem{Reason::kGcLogOnStdout, status.problem().detail,
                   "Mount the node's /var/log for jvmpulse, and name it with --path.logs."};
  }
  LocatedLog log = output_at(process, std::move(*machine), *path, LogPlace::kContainerLog);
  log.open_file = id_of(*status);
  return log;
}

}  // namespace

Result<LocatedLog> find_output_log(const std::shared_ptr<const Process>& process, int descriptor) {
  const std::string entry = fmt::format("fd/{}", descriptor);
  const auto status = process->directory.status(entry);
  const auto link = process->directory.read_link(entry);
  if (status && link && S_ISREG(status->st_mode))
    return find_redirect(process, descriptor, id_of(*status), *link);
  const bool goes_elsewhere = link && (*link == "/dev/null" || has_pipe_of_its_own(*process, entry, *link));
  if (process->container.container_id.empty() || goes_elsewhere) return Problem{Reason::kGcLogOnStdout, ""};
  return find_in_runtime(process);
}

}  // namespace jvmpulse
