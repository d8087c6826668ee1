#include "exporter/replay/log_input.h"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/file.h"

namespace jvmpulse {
namespace {

// A log shrinks to about a twentieth. A hole of NULs shrinks far more, but is quick to skip.
constexpr std::uint64_t kBombExpansion = 200;
constexpr std::uint64_t kBombTextBytes = std::uint64_t{32} << 20;
constexpr std::uint64_t kBombBytes = std::uint64_t{512} << 20;

// An archive or a text with other line ends would else be read in part, and without a word.
std::optional<std::string_view> why_unreadable(std::string_view beginning) {
  beginning.remove_prefix(std::min(beginning.size(), beginning.find_first_not_of('\0')));
  const std::string_view line = beginning.substr(0, beginning.find('\n'));
  if (std::any_of(line.begin(), line.end(), [](unsigned char byte) { return byte < '\b'; })) {
    return "it is neither plain text nor gzip of that; unpack an archive first, and convert UTF-16 with "
           "iconv";
  }
  const bool has_line_feed = beginning.find('\n') != std::string_view::npos;
  if (has_line_feed || std::count(beginning.begin(), beginning.end(), '\r') < 2) return std::nullopt;
  return R"(its lines end in a bare CR; convert it with: tr '\r' '\n')";
}

}  // namespace

void LogInput::Closer::operator()(gzFile_s* file) const { gzclose_r(file); }

Result<LogInput> LogInput::open(const std::string& path) {
  gzFile file = path == kStandardInputPath ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (file == nullptr) return problem_from_errno(errno, path);
  return LogInput(file, name_of_input(path));
}

Result<std::string_view> LogInput::read(std::span<char> buffer) {
  const int length = gzread(file_.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
  if (length >= 0) {
    const std::string_view bytes(buffer.data(), static_cast<std::size_t>(length));
    if (std::optional<Problem> problem = vet(bytes)) return *std::move(problem);
    return bytes;
  }
  const int system_error = errno;
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) return problem_from_errno(system_error, name_);
  return Problem{Reason::kMalformed, name_ + ": damaged gzip data before byte " + std::to_string(position())};
}

std::optional<Problem> LogInput::vet(std::string_view bytes) {
  if (const auto why = expanded_bytes_ == 0 ? why_unreadable(bytes) : std::nullopt) {
    return Problem{Reason::kMalformed, name_ + ": " + std::string(*why)};
  }
  expanded_bytes_ += bytes.size();
  text_bytes_ += bytes.starts_with('\0') ? 0 : bytes.size();
  const bool is_large = text_bytes_ > kBombTextBytes || expanded_bytes_ > kBombBytes;
  const std::uint64_t stored_bytes = is_large ? position() : 0;
  if (stored_bytes == 0 || expanded_bytes_ / stored_bytes < kBombExpansion) return std::nullopt;
  return Problem{
      Reason::kTooLarge,
      fmt::format(
          "{}: the gzip data expands over {} times; if it is a GC log, use: zcat FILE | jvmpulse replay -",
          name_, kBombExpansion)};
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
