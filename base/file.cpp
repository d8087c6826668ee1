#include "base/file.h"

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace jvmpulse {
namespace {

Reason reason_from_errno(int error) {
  switch (error) {
    case ENOENT:
    case ENOTDIR:
      return Reason::kNotFound;
    case EACCES:
    case EPERM:
      return Reason::kPermissionDenied;
    case ESRCH:
      return Reason::kProcessGone;
    default:
      return Reason::kReadError;
  }
}

}  // namespace

Problem problem_from_errno(int error, std::string_view path) {
  return {reason_from_errno(error), std::string(path) + ": " + std::generic_category().message(error)};
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Result<std::string_view> File::read_at(std::uint64_t offset, std::span<char> buffer) const {
  const ssize_t count =
      ::pread(descriptor_.number(), buffer.data(), buffer.size(), static_cast<off_t>(offset));
  if (count < 0) return problem_from_errno(errno, path_);
  return std::string_view(buffer.data(), static_cast<std::size_t>(count));
}

Result<std::string> File::read_all(std::size_t limit) const {
  std::array<char, 16384> buffer;
  std::string text;
  for (;;) {
    const auto piece = read_at(text.size(), buffer);
    if (!piece) return piece.problem();
    if (piece->empty()) return text;
    if (text.size() + piece->size() > limit) {
      return Problem{Reason::kTooLarge, path_ + ": larger than " + std::to_string(limit) + " bytes"};
    }
    text += *piece;
  }
}

std::uint64_t File::next_data(std::uint64_t offset) const {
  const off_t data = ::lseek(descriptor_.number(), static_cast<off_t>(offset), SEEK_DATA);
  return data < 0 ? offset : static_cast<std::uint64_t>(data);
}

bool File::is_generated() const {
  struct statfs system {};
  if (::fstatfs(descriptor_.number(), &system) != 0) return false;
  return system.f_type == PROC_SUPER_MAGIC || system.f_type == CGROUP_SUPER_MAGIC ||
         system.f_type == CGROUP2_SUPER_MAGIC;
}

Result<struct stat> File::status() const {
  struct stat status {};
  if (::fstat(descriptor_.number(), &status) != 0) return problem_from_errno(errno, path_);
  return status;
}

}  // namespace jvmpulse
