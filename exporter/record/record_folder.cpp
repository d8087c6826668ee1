#include "exporter/record/record_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "exporter/record/database.h"
#include "exporter/record/record_reader.h"

namespace jvmpulse {
namespace {

constexpr const char* kLockEnding = ".lock";
constexpr const char* kAsideEnding = ".damaged";
constexpr const char* kLogEnding = "-wal";
constexpr const char* kLogIndexEnding = "-shm";

std::optional<struct stat> status_of_record_part(const std::string& path) {
  struct stat status {};
  return ::lstat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

std::int64_t size_of_record_part(const std::string& path) {
  const auto status = status_of_record_part(path);
  return status ? status->st_size : 0;
}

// A link, in a folder that others may write, could lead anywhere.
bool require_regular_or_absent(const std::string& path) {
  const auto status = status_of_record_part(path);
  if (status && !S_ISREG(status->st_mode))
    throw RecordError(Reason::kNotRegularFile, path + ": not a regular file");
  return status.has_value();
}

void make_private_folders(const std::filesystem::path& path) {
  std::filesystem::path reached;
  for (const auto& part : path) {
    reached /= part;
    if (status_of_record_part(reached)) continue;
    if (::mkdir(reached.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw_disk_error(errno, reached);
  }
}

Descriptor open_private_file(const std::string& path) {
  require_regular_or_absent(path);
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file) throw_disk_error(errno, path);
  // Kubernetes opens a volume's files to a group. One that is another's stays as it is.
  ::fchmod(file.number(), S_IRUSR | S_IWUSR);
  return file;
}

struct flock whole_file_lock() {
  struct flock lock {};
  lock.l_type = F_WRLCK;
  return lock;
}

}  // namespace

RecordFolder::RecordFolder(const std::string& path) : file_(std::filesystem::path(path) / kRecordFileName) {
  if (path.empty())
    throw RecordError(Reason::kDiskReadOnly,
                      "none of STATE_DIRECTORY, XDG_STATE_HOME and HOME names a folder");
  make_private_folders(path);
  lock_ = open_private_file(file_ + kLockEnding);
  struct flock lock = whole_file_lock();
  if (::fcntl(lock_.number(), F_OFD_SETLK, &lock) == 0) return;
  if (errno == EAGAIN || errno == EACCES) throw RecordError(Reason::kRecordInUse, path);
  throw_disk_error(errno, file_ + kLockEnding);
}

bool RecordFolder::has_file() const {
  for (const char* ending : {kLogEnding, kLogIndexEnding, "-journal"})
    require_regular_or_absent(file_ + ending);
  return require_regular_or_absent(file_);
}

// SQLite gives the log and its index the file's mode when it makes them.
void RecordFolder::claim_file() {
  for (const char* ending : {kLogEnding, kLogIndexEnding}) {
    if (status_of_record_part(file_ + ending)) open_private_file(file_ + ending);
  }
  struct stat status {};
  if (::fstat(open_private_file(file_).number(), &status) != 0) throw_disk_error(errno, file_);
  inode_ = status.st_ino;
}

bool RecordFolder::has_lost_file() const {
  const auto status = status_of_record_part(file_);
  return !status || status->st_ino != inode_ || !status_of_record_part(file_ + kLogEnding);
}

std::string RecordFolder::set_file_aside(std::int64_t most_bytes) const {
  std::string aside = file_ + kAsideEnding;
  ::unlink((aside + kLogEnding).c_str());
  ::unlink((file_ + kLogIndexEnding).c_str());
  // The log first, or a SIGKILL in between would leave it to the next file.
  for (const char* ending : {kLogEnding, ""}) {
    if (std::rename((file_ + ending).c_str(), (aside + ending).c_str()) != 0 && errno != ENOENT)
      throw_disk_error(errno, file_ + ending);
  }
  for (const char* ending : {"", kLogEnding}) {
    if (!status_of_record_part(aside + ending)) continue;
    const std::int64_t kept = std::min(most_bytes, size_of_record_part(aside + ending));
    const Descriptor part = open_private_file(aside + ending);
    if (::ftruncate(part.number(), kept) != 0 || ::futimens(part.number(), nullptr) != 0)
      throw_disk_error(errno, aside + ending);
    most_bytes -= kept;
  }
  return aside;
}

bool RecordFolder::remove_file_set_aside(double time) const {
  const std::string aside = file_ + kAsideEnding;
  const auto status = status_of_record_part(aside);
  if (!status || static_cast<double>(status->st_mtime) >= time) return false;
  ::unlink((aside + kLogEnding).c_str());
  return ::unlink(aside.c_str()) == 0;
}

std::int64_t RecordFolder::log_bytes() const { return size_of_record_part(file_ + kLogEnding); }

std::int64_t RecordFolder::bytes_set_aside() const {
  return size_of_record_part(file_ + kAsideEnding) + size_of_record_part(file_ + kAsideEnding + kLogEnding);
}

std::int64_t RecordFolder::bytes() const {
  return size_of_record_part(file_) + log_bytes() + size_of_record_part(file_ + kLogIndexEnding) +
         bytes_set_aside();
}

bool is_record_being_written(const std::string& file) {
  const Descriptor held(::open((file + kLockEnding).c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
  struct flock lock = whole_file_lock();
  return held && ::fcntl(held.number(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

}  // namespace jvmpulse
