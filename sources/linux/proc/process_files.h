#pragma once

#include <sys/stat.h>

#include <chrono>
#include <string>
#include <vector>

#include "sources/linux/proc/process.h"

namespace jvmpulse {

// The files of another process, as that process sees them. Paths are within its root.

using FileTime = std::chrono::sys_time<std::chrono::nanoseconds>;

struct FileId {
  dev_t device = 0;
  ino_t inode = 0;

  bool operator==(const FileId&) const = default;
};

inline FileId id_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }
FileTime modified_at(const struct stat& status);
FileTime changed_at(const struct stat& status);  // which a removal counts as

struct WrittenFile {
  int descriptor = 0;
  std::string path;
  FileId id;
  bool deleted = false;
};

// The regular files that it has open for writing.
Result<std::vector<WrittenFile>> list_written_files(const Process& process);

// A path that the kernel reported, less the mark that it adds once the file is deleted.
std::string_view without_deleted_mark(std::string_view reported);

// `path` itself if it is absolute, else that path under the process's working directory.
std::string absolute_path(const Process& process, const std::string& path);

// A path that the kernel reported for the process, less its root if it lives in a chroot.
std::string within_root(const Process& process, const std::string& reported);

// When the process started, by Host::now.
std::chrono::nanoseconds started_on_host_clock(const Process& process);
// When the process started, on the clock that stamps files.
FileTime started_at(const Process& process);
// Both that time and a file's come from coarse clocks.
inline constexpr std::chrono::milliseconds kStartTimeError(20);

// Turns a refusal into its cause: another uid or gid, a capability, AppArmor or SELinux. Other problems pass
// unchanged.
Problem explain_refusal(const Process& process, Problem problem);

}  // namespace jvmpulse
