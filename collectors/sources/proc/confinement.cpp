#include "collectors/sources/proc/confinement.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "collectors/sources/io/text.h"
#include "collectors/sources/proc/capabilities.h"

namespace jvmpulse {
namespace {

constexpr std::size_t kMostProfilesRemembered = 4096;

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

// Empty if nothing was asked, as for a process that has ended.
std::optional<bool> are_mappings_refused(const Directory& process_directory) {
  const auto maps = process_directory.open_kernel_file("maps");
  if (maps.failed_with(Reason::kPermissionDenied)) return true;
  std::array<char, 1> byte{};
  const auto text = maps ? maps->read_at(0, byte) : maps.problem();
  return text && !text->empty() ? std::optional(false) : std::nullopt;
}

}  // namespace

Confinement::Confinement(const Directory& procfs)
    : label_(read_security_label(procfs, "self/attr/current")), module_(module_of(label_)) {}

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

bool Confinement::would_log_refusal(const Directory& procfs, const Directory& process_directory) {
  if (!logs_refusals()) return false;
  const std::string theirs = read_security_label(process_directory);
  if (theirs.empty() || theirs == label_) return false;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = is_refused_.find(theirs); known != is_refused_.end()) return known->second;
  }
  if (!passes_plain_checks(procfs, process_directory)) return false;
  // Without the lock, since this read may hang with its process.
  const auto refused = are_mappings_refused(process_directory);
  // A container's first process changes its profile as it starts.
  if (!refused || read_security_label(process_directory) != theirs) return false;
  const std::scoped_lock lock(mutex_);
  if (is_refused_.size() == kMostProfilesRemembered) is_refused_.clear();
  return is_refused_[theirs] = *refused;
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
  constexpr auto kGuarded =
      std::to_array<std::string_view>({"auxv", "cwd", "environ", "exe", "fdinfo", "io", "map_files", "maps",
                                       "mem", "ns", "root", "smaps", "stack", "stat", "syscall", "wchan"});
  while (!entry.empty()) {
    const std::string_view step = next_field(entry, '/');
    if (std::ranges::count(kGuarded, step) > 0 || (step == "fd" && !entry.empty())) return true;
  }
  return false;
}

}  // namespace jvmpulse
