#include "exporter/discovery/origin.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "sources/linux/cgroup/cgroup_locator.h"
#include "sources/linux/proc/environment.h"

namespace jvmpulse {
namespace {

struct Ancestor {
  int pid = 0;
  bool is_first_of_namespace = false;
};

// The process itself or its oldest ancestor in the same cgroups and pid namespace.
Ancestor find_eldest_ancestor(const Process& process, const std::string& membership) {
  constexpr int kMostGenerations = 32;
  const auto read = [&](int pid, const char* name) {
    return process.host->procfs.read_kernel_file(fmt::format("{}/{}", pid, name)).optional().value_or("");
  };
  Ancestor eldest{.pid = process.pid};
  for (int generation = 0; generation < kMostGenerations; ++generation) {
    const std::string status = read(eldest.pid, "status");
    eldest.is_first_of_namespace = find_keyed_line(status, "NSpid:").value_or("").ends_with("\t1");
    const int parent = parse_integer<int>(find_keyed_line(status, "PPid:").value_or("")).value_or(0);
    if (eldest.is_first_of_namespace || parent == 0 || read(parent, "cgroup") != membership) break;
    eldest.pid = parent;
  }
  return eldest;
}

// AppArmor would log each read of a stat file that it refuses.
std::optional<ClockTicks> start_of_relative(const Process& process, int pid) {
  if (pid == process.pid) return process.started;
  if (process.is_closed_by_apparmor()) return std::nullopt;
  const auto stat = read_task_stat(process.host->procfs, fmt::format("{}/stat", pid));
  return stat ? std::optional(stat->started) : std::nullopt;
}

// Where the cgroup's processes cannot be listed, none is found.
bool has_elder_in_cgroup(const Process& process, const std::string& membership, int eldest) {
  constexpr int kMostCompared = 64;
  const auto cgroup =
      locate_cgroup(process, membership, process.container.container_id.empty() ? "name=systemd" : "cpu");
  const auto members =
      cgroup ? cgroup->mount.read_kernel_file(cgroup->levels.front() + "cgroup.procs") : cgroup.problem();
  const auto started = start_of_relative(process, eldest);
  // They are numbered as in our own pid namespace, which need not be that of --path.procfs.
  if (!members || !started || !find_keyed_line(*members, std::to_string(eldest))) return false;
  std::string_view rest = *members;
  for (int compared = 0; compared < kMostCompared && !rest.empty(); ++compared) {
    const int pid = parse_integer<int>(next_line(rest)).value_or(0);
    if (start_of_relative(process, pid).value_or(*started) < *started) return true;
  }
  return false;
}

bool is_started_by_timer(const Process& process, const std::string& unit) {
  if (Environment(process.directory)["TRIGGER_UNIT"].ends_with(".timer")) return true;
  // Older releases of systemd do not say so, but a timer is as a rule named after its service.
  constexpr std::array kFolders{"/etc/systemd/system", "/run/systemd/transient", "/usr/lib/systemd/system",
                                "/lib/systemd/system"};
  const auto root = process.open_root();
  return root && std::any_of(kFolders.begin(), kFolders.end(), [&](const char* folder) {
           return static_cast<bool>(root->status(fmt::format("{}/{}.timer", folder, unit)));
         });
}

bool reads_a_terminal(const Process& process) {
  const std::string input = process.directory.read_link("fd/0").optional().value_or("");
  return input.starts_with("/dev/pts/") || input.starts_with("/dev/tty");
}

// A pod keeps its uid when a container restarts, and Docker keeps the container's id. Each run of a job gets
// new ones.
std::string container_or_unit_of(const TargetLabels& labels, const std::string& unit) {
  if (!labels.pod_uid.empty() || !labels.pod.empty())
    return labels.pod_uid + '/' + labels.pod + '/' + labels.container;
  return labels.container_id.empty() ? unit : labels.container_id;
}

}  // namespace

ProcessOrigin origin_of(const Process& process, const TargetLabels& labels, const std::string& unit) {
  const std::string membership = process.directory.read_kernel_file("cgroup").optional().value_or("");
  const Ancestor eldest = find_eldest_ancestor(process, membership);
  std::string place = container_or_unit_of(labels, unit);
  if (place.empty() && eldest.is_first_of_namespace) place = "a pid namespace";
  if (place.empty()) return {.is_visitor = reads_a_terminal(process)};
  if (place == unit && is_started_by_timer(process, unit)) return {};
  if (!eldest.is_first_of_namespace && has_elder_in_cgroup(process, membership, eldest.pid))
    return {.is_visitor = true};
  const auto started = start_of_relative(process, eldest.pid).value_or(ClockTicks());
  return {.supervised_as = std::move(place),
          .first_process = fmt::format("{} {}", eldest.pid, started.count()),
          .is_visitor = reads_a_terminal(process)};
}

}  // namespace jvmpulse
