#include "base/directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "base/confined_open.h"
#include "base/text.h"

namespace jvmpulse {
namespace {

constexpr int kReadFlags = O_RDONLY | O_NONBLOCK | O_NOCTTY;
constexpr std::size_t kMaxDirectoryEntries = 1'000'000;

}  // namespace

Result<Directory> Directory::open(const std::string& path) {
  Descriptor descriptor(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!descriptor) return problem_from_errno(errno, path);
  return Directory(std::move(descriptor), path, false);
}

Result<Descriptor> Directory::open_entry(const std::string& name, int flags) const {
  if (withholds(name)) return problem_from_errno(EACCES, path_of(name));
  flags |= O_CLOEXEC;
  const int base = descriptor_.number();
  const int number = confined_ ? open_confined(base, name, flags) : ::openat(base, name.c_str(), flags);
  if (number >= 0) return Descriptor(number);
  const int error = errno;
  return problem_from_errno(error, path_of(name));
}

Result<Directory> Directory::open_directory(const std::string& name, bool confined) const {
  auto descriptor = open_entry(name, O_PATH | O_DIRECTORY);
  if (!descriptor) return descriptor.problem();
  Directory opened(std::move(*descriptor), path_of(name), confined);
  opened.withhold(withheld_);
  return opened;
}

Result<Directory> Directory::subdirectory(const std::string& name) const {
  return open_directory(name, confined_);
}

Result<Directory> Directory::as_root(const std::string& name) const { return open_directory(name, true); }

Result<File> Directory::open_kernel_file(const std::string& name) const {
  auto descriptor = open_entry(name, kReadFlags);
  if (!descriptor) return descriptor.problem();
  return File(std::move(*descriptor), path_of(name));
}

Result<File> Directory::open_file(const std::string& name) const {
  const auto entry = status(name);
  if (!entry) return entry.problem();
  if (!S_ISREG(entry->st_mode))
    return Problem{Reason::kNotRegularFile, path_of(name) + ": not a regular file"};
  auto descriptor = open_entry(name, kReadFlags);
  if (!descriptor) return descriptor.problem();
  // Else each read of a file that changes writes its access time to the disk. Only its owner and root may.
  ::fcntl(descriptor->number(), F_SETFL, kReadFlags | O_NOATIME);
  return File(std::move(*descriptor), path_of(name));
}

Result<std::string> Directory::read_file(const std::string& name, std::size_t limit) const {
  const auto file = open_file(name);
  return file ? file->read_all(limit) : file.problem();
}

Result<std::string> Directory::read_kernel_file(const std::string& name, std::size_t limit) const {
  const auto file = open_kernel_file(name);
  return file ? file->read_all(limit) : file.problem();
}

Result<struct stat> Directory::status(const std::string& name) const {
  // One call, in place of three, where no link has to be kept inside a root.
  struct stat entry {};
  if (!confined_ && !withholds(name) && ::fstatat(descriptor_.number(), name.c_str(), &entry, 0) == 0)
    return entry;
  auto descriptor = open_entry(name, O_PATH);
  if (!descriptor) return descriptor.problem();
  return File(std::move(*descriptor), path_of(name)).status();
}

Result<std::string> Directory::read_link(const std::string& name) const {
  const auto link = open_entry(name, O_PATH | O_NOFOLLOW);
  if (!link) return link.problem();
  std::array<char, PATH_MAX> buffer;
  const ssize_t length = ::readlinkat(link->number(), "", buffer.data(), buffer.size());
  const int error = errno;
  if (length < 0) return problem_from_errno(error, path_of(name));
  return std::string(buffer.data(), static_cast<std::size_t>(length));
}

Result<std::vector<std::string>> Directory::list(const std::string& name) const {
  const auto folder = open_entry(name, O_RDONLY | O_DIRECTORY);
  if (!folder) return folder.problem();
  std::vector<std::string> names;
  alignas(dirent64) std::array<char, 16384> buffer;
  while (names.size() <= kMaxDirectoryEntries) {
    const ssize_t filled = ::getdents64(folder->number(), buffer.data(), buffer.size());
    const int error = errno;
    if (filled < 0) return problem_from_errno(error, path_of(name));
    if (filled == 0) return names;
    for (ssize_t offset = 0; offset < filled;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + offset);
      const std::string_view entry_name = entry->d_name;
      if (entry_name != "." && entry_name != "..") names.emplace_back(entry_name);
      offset += entry->d_reclen;
    }
  }
  return Problem{Reason::kTooLarge, path_of(name) + ": more than a million entries"};
}

Result<std::vector<int>> Directory::list_numbers(const std::string& name) const {
  const auto names = list(name);
  if (!names) return names.problem();
  std::vector<int> numbers;
  for (const std::string& entry : *names) {
    if (const auto number = parse_integer<int>(entry)) numbers.push_back(*number);
  }
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

bool Directory::is_on_procfs() const {
  struct statfs system {};
  return ::fstatfs(descriptor_.number(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

std::string Directory::path_of(std::string_view name) const {
  if (name == ".") return path_;
  if (name.starts_with('/') && !confined_) return std::string(name);
  if (name.starts_with('/')) name.remove_prefix(1);
  return path_ + (path_.ends_with('/') ? "" : "/") + std::string(name);
}

}  // namespace jvmpulse
