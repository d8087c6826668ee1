#include "sources/linux/proc/process_files.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

#include "base/text.h"
#include "sources/linux/proc/capabilities.h"

namespace jvmpulse {
namespace {

std::chrono::nanoseconds duration_of(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool is_open_for_writing(const Process& process, int descriptor) {
  const auto info = process.directory.read_kernel_file(fmt::format("fdinfo/{}", descriptor));
  if (!info) return false;
  // The last octal digit is the access mode, and 0 is read-only.
  return !find_keyed_line(*info, "flags:").value_or("0").ends_with('0');
}

Problem lack_of_capabilities(std::uint64_t lacking, const std::string& detail) {
  const std::string names = lacking == std::uint64_t{1} << CAP_NET_BIND_SERVICE
                                ? "the capability NET_BIND_SERVICE"
                                : fmt::format("the capabilities that `capsh --decode={:x}` names", lacking);
  return {Reason::kOtherCapabilities, fmt::format("{}; jvmpulse lacks {}", detail, names)};
}

std::optional<Problem> explain_by_credentials(const Process& process, const OwnCapabilities& ours,
                                              const std::string& detail) {
  if (!process.uid || !process.gid) return std::nullopt;
  const unsigned uid = ::geteuid();
  const unsigned gid = ::getegid();
  if (*process.uid != uid || *process.gid != gid) {
    return Problem{*process.uid == uid ? Reason::kOtherGid : Reason::kOtherUid,
                   fmt::format("{}; the process has runAsUser: {} and runAsGroup: {}, jvmpulse has {} and {}",
                               detail, *process.uid, *process.gid, uid, gid)};
  }
  const std::uint64_t lacking = ours.may_trace() ? 0 : ours.lacking_for(process.directory);
  return lacking == 0 ? std::nullopt : std::optional(lack_of_capabilities(lacking, detail));
}

}  // namespace

FileTime modified_at(const struct stat& status) { return FileTime(duration_of(status.st_mtim)); }
FileTime changed_at(const struct stat& status) { return FileTime(duration_of(status.st_ctim)); }

Result<std::vector<WrittenFile>> list_written_files(const Process& process) {
  const auto descriptors = process.directory.list_numbers("fd");
  if (!descriptors) return descriptors.problem();
  std::vector<WrittenFile> files;
  for (const int descriptor : *descriptors) {
    const std::string entry = fmt::format("fd/{}", descriptor);
    const auto link = process.directory.read_link(entry);
    if (link.failed_with(Reason::kPermissionDenied)) return link.problem();
    if (!link || !link->starts_with('/') || link->ends_with(".jar")) continue;
    if (!is_open_for_writing(process, descriptor)) continue;
    const auto status = process.directory.status(entry);
    if (!status || !S_ISREG(status->st_mode)) continue;
    const std::string path(without_deleted_mark(*link));
    files.push_back({descriptor, within_root(process, path), id_of(*status), path != *link});
  }
  return files;
}

std::string_view without_deleted_mark(std::string_view reported) {
  constexpr std::string_view kMark = " (deleted)";
  if (reported.ends_with(kMark)) reported.remove_suffix(kMark.size());
  return reported;
}

std::string absolute_path(const Process& process, const std::string& path) {
  if (path.starts_with('/')) return path;
  const std::string folder =
      within_root(process, process.directory.read_link("cwd").optional().value_or("/"));
  return folder.ends_with('/') ? folder + path : folder + '/' + path;
}

std::string within_root(const Process& process, const std::string& reported) {
  const std::string root = process.directory.read_link("root").optional().value_or("/");
  if (reported == root) return "/";
  return reported.starts_with(root + '/') ? reported.substr(root.size()) : reported;
}

std::chrono::nanoseconds started_on_host_clock(const Process& process) {
  // A start time counts the machine's sleep, which the monotonic clock leaves out.
  const auto awake = steady_now();
  timespec since_boot{};
  ::clock_gettime(CLOCK_BOOTTIME, &since_boot);
  return process.started - (duration_of(since_boot) - awake);
}

FileTime started_at(const Process& process) {
  const auto age = process.host->now() - started_on_host_clock(process);
  return std::chrono::system_clock::now() - age;
}

Problem explain_refusal(const Process& process, Problem problem) {
  if (problem.reason != Reason::kPermissionDenied) return problem;
  const OwnCapabilities ours(process.host->procfs);
  const bool is_fully_equipped = ours.may_trace() && ours.may_read_any_file();
  if (!is_fully_equipped && !process.is_closed_by_apparmor()) {
    if (auto cause = explain_by_credentials(process, ours, problem.detail)) return std::move(*cause);
  }
  if (auto cause = process.host->confinement.blame(process.directory, problem.detail))
    return std::move(*cause);
  if (is_fully_equipped) {
    problem.remedy =
        "jvmpulse has the capabilities already. Look for a denial in the kernel's log, a user namespace "
        "around jvmpulse, or a file system that does not trust root.";
  }
  return problem;
}

}  // namespace jvmpulse
