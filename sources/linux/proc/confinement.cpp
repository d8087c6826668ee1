#include "sources/linux/proc/confinement.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "sources/linux/proc/capabilities.h"

namespace jvmpulse {
namespace {

// Such as "cri-containerd.apparmor.d (enforce)", "unconfined" or "system_u:system_r:container_t:s0:c1,c2".
std::string read_security_label(const Directory& directory, const std::string& name = "attr/current") {
  const std::string text = directory.read_kernel_file(name).optional().value_or("");
  return printable(trim(std::string_view(text).substr(0, text.find('\0'))));
}

// The kernel asks AppArmor only once these have passed. A process that is not dumpable has root's files.
bool passes_plain_checks(const Directory& procfs, const Directory& process_directory) {
  const OwnCapabilities ours(procfs);
  if (ours.may_trace()) return true;
  const auto file = process_directory.status("status");
  return file && file->st_uid == ::geteuid() && file->st_gid == ::getegid() &&
         ours.lacking_for(process_directory) == 0;
}

bool are_mappings_refused(const Directory& procfs, int pid) {
  return procfs.open_kernel_file(fmt::format("{}/maps", pid)).failed_with(Reason::kPermissionDenied);
}

}  // namespace

// Pid 1 is a node's init or a pod's pause process. A profile that may read it is taken to refuse nothing.
Confinement::Confinement(const Directory& procfs)
    : label_(read_security_label(procfs, "self/attr/current")),
      module_(module_of(label_)),
      logs_refusals_(module_ == Module::kAppArmor && are_mappings_refused(procfs, 1)) {}

Confinement::Module Confinement::module_of(const std::string& label) {
  if (label.ends_with(" (enforce)")) return Module::kAppArmor;
  constexpr auto kFreeTypes = std::to_array<std::string_view>(
      {"", "control_t", "spc_t", "super_t", "unconfined_service_t", "unconfined_t"});
  std::string_view fields = label;
  next_field(fields, ':');
  const bool has_role = next_field(fields, ':').ends_with("_r");
  const bool is_free = std::ranges::count(kFreeTypes, next_field(fields, ':')) > 0;
  return has_role && !is_free ? Module::kSelinux : Module::kNone;
}

bool Confinement::is_refused(const Directory& procfs, int pid) const {
  if (!logs_refusals_) return false;
  const auto directory = procfs.subdirectory(std::to_string(pid));
  return directory && passes_plain_checks(procfs, *directory) && are_mappings_refused(procfs, pid);
}

std::optional<Problem> Confinement::blame(const Directory& process_directory,
                                          const std::string& detail) const {
  if (module_ == Module::kNone) return std::nullopt;
  const std::string theirs = read_security_label(process_directory);
  if (theirs == label_) return std::nullopt;
  return Problem{module_ == Module::kAppArmor ? Reason::kAppArmorForbids : Reason::kSelinuxForbids,
                 fmt::format("{}; jvmpulse runs as {}, and the process as {}", detail, label_,
                             theirs.empty() ? "another" : theirs)};
}

bool takes_right_to_trace(std::string_view entry) {
  constexpr auto kGuarded = std::to_array<std::string_view>(
      {"attr", "auxv", "cwd", "environ", "exe", "fdinfo", "io", "map_files", "maps", "mem", "ns", "root",
       "smaps", "stack", "stat", "syscall", "wchan"});
  while (!entry.empty()) {
    const std::string_view step = next_field(entry, '/');
    if (std::ranges::count(kGuarded, step) > 0 || (step == "fd" && !entry.empty())) return true;
  }
  return false;
}

}  // namespace jvmpulse
