#include "exporter/replay/log_input.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>

#include "collectors/sources/file.h"

namespace jvmpulse {

void LogInput::Closer::operator()(gzFile_s* file) const { gzclose_r(file); }

Result<LogInput> LogInput::open(const std::string& path) {
  gzFile file = path == kStandardInputPath ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (file == nullptr) return problem_from_errno(errno, path);
  return LogInput(file, path);
}

Result<std::string_view> LogInput::read(std::span<char> buffer) {
  const int length = gzread(file_.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
  if (length >= 0) return std::string_view(buffer.data(), static_cast<std::size_t>(length));
  const int system_error = errno;
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) return problem_from_errno(system_error, path_);
  return Problem{Reason::kMalformed, path_ + ": damaged gzip data before byte " + std::to_string(position())};
}

bool LogInput::was_cut_off() const {
  int error = Z_OK;
  gzerror(file_.get(), &error);
  return error == Z_BUF_ERROR;
}

std::uint64_t LogInput::position() const {
  return static_cast<std::uint64_t>(std::max<z_off_t>(0, gzoffset(file_.get())));
}

}  // namespace jvmpulse
