#include "exporter/views/check/blind_spot.h"

#include "sources/linux/proc/process.h"

namespace jvmpulse {
namespace {

// In a container that shares no process namespace, pid 1 has our mounts. So has the host's, but only the
// host shows the kernel's threads.
bool shows_only_our_container(const Directory& procfs) {
  const auto second = read_task_stat(procfs, "2/stat");
  if (second && second->kernel_thread) return false;
  const auto our_mounts = procfs.read_link("self/ns/mnt").optional();
  return our_mounts && our_mounts == procfs.read_link("1/ns/mnt").optional();
}

}  // namespace

BlindSpot find_blind_spot(const std::string& procfs_path) {
  const auto procfs = Directory::open(procfs_path);
  if (!procfs || !procfs->is_on_procfs()) {
    return {procfs_path + " is not a procfs.", "Give --path.procfs the folder where procfs is mounted."};
  }
  if (!procfs->read_kernel_file("1/stat")) {
    const auto first = procfs->subdirectory("1");
    const auto cause = first ? Confinement(*procfs).blame(*first, "") : std::nullopt;
    if (cause)
      return {std::string(describe(cause->reason).cause), std::string(describe(cause->reason).remedy)};
    return {procfs_path + " hides other users' processes (hidepid).",
            "Run jvmpulse with the JVM's uid and gid, or with the capability SYS_PTRACE."};
  }
  if (shows_only_our_container(*procfs)) {
    return {"jvmpulse sees only the processes of its own container: it shares no process namespace.",
            "If the JVM runs in another container, set shareProcessNamespace: true in the pod's spec "
            "or hostPID: true in a DaemonSet's, or give --pid=container:NAME to Docker."};
  }
  return {"jvmpulse sees beyond its own container there, but no such process.",
          "Start the process, or see whether --target.pid and --target.match are right."};
}

}  // namespace jvmpulse
