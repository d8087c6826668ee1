#include "collectors/sources/launch/process_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <ctime>

#include "collectors/sources/io/text.h"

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

}  // namespace

FileTime modified_at(const struct stat& status) { return FileTime(duration_of(status.st_mtim)); }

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

FileTime started_at(const Process& process) {
  timespec since_boot{};
  ::clock_gettime(CLOCK_BOOTTIME, &since_boot);
  return std::chrono::system_clock::now() - (duration_of(since_boot) - process.started);
}

Problem explain_refusal(const Process& process, Problem problem) {
  if (problem.reason != Reason::kPermissionDenied || !process.uid || !process.gid) return problem;
  const unsigned uid = ::geteuid();
  const unsigned gid = ::getegid();
  if (*process.uid == uid && *process.gid == gid) return problem;
  return {*process.uid == uid ? Reason::kOtherGid : Reason::kOtherUid,
          fmt::format("{}; the process has runAsUser: {} and runAsGroup: {}, jvmpulse has {} and {}",
                      problem.detail, *process.uid, *process.gid, uid, gid)};
}

}  // namespace jvmpulse
