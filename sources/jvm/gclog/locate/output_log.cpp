#include "sources/jvm/gclog/locate/output_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <filesystem>
#include <utility>

namespace jvmpulse {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHostLogs = "/var/log/";
// From containers/ to pods/, and under Docker on from there to its own folder.
constexpr int kMostLinksToLog = 4;
constexpr std::size_t kLeastDigitsOfId = 8;

// POD_NAMESPACE_CONTAINER-ID.log, where the kubelet cuts the id to keep within the longest name.
bool is_link_of(std::string_view name, std::string_view container_id) {
  const bool may_be_cut = name.size() == NAME_MAX;
  if (!name.ends_with(".log")) return false;
  name.remove_suffix(std::string_view(".log").size());
  const std::string_view id = name.substr(name.rfind('-') + 1);
  return may_be_cut ? id.size() >= kLeastDigitsOfId && container_id.starts_with(id) : id == container_id;
}

// A link's target is in the host's terms. The host's other folders are sought as they lie beside its logs.
std::string as_mounted(const Directory& machine, const std::string& logs, const std::string& on_host) {
  if (on_host.starts_with(kHostLogs)) return logs + on_host.substr(kHostLogs.size());
  const std::string beside = (fs::path(logs + "../.." + on_host)).lexically_normal();
  return machine.read_link(beside) || machine.status(beside) ? beside : on_host;
}

}  // namespace

Result<std::string> find_container_log(const Directory& machine, const std::string& logs_path,
                                       const std::string& container_id) {
  std::error_code unused;
  const std::string logs = (fs::absolute(logs_path, unused) / "").lexically_normal();
  const auto names = machine.list(logs + "containers");
  if (names) {
    const auto link = std::find_if(names->begin(), names->end(),
                                   [&](const std::string& name) { return is_link_of(name, container_id); });
    if (link != names->end()) {
      std::string path = logs + "containers/" + *link;
      for (int links = 0; links < kMostLinksToLog; ++links) {
        const auto target = machine.read_link(path);
        if (!target) break;
        path = target->starts_with('/')
                   ? as_mounted(machine, logs, *target)
                   : (fs::path(path).parent_path() / *target).lexically_normal().string();
      }
      return path;
    }
  }
  std::string docker =
      fs::path(fmt::format("{0}../lib/docker/containers/{1}/{1}-json.log", logs, container_id))
          .lexically_normal();
  if (!machine.status(docker).failed_with(Reason::kNotFound)) return docker;
  if (names.failed_with(Reason::kPermissionDenied)) return names.problem();
  return Problem{Reason::kNotFound, logs + "containers has no log of its container"};
}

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
