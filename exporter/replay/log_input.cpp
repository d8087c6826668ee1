#include "exporter/replay/log_input.h"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "collectors/sources/io/file.h"

namespace jvmpulse {
namespace {

// A log shrinks to about a twentieth. A hole of NULs shrinks far more, but is quick to skip.
constexpr std::uint64_t kBombExpansion = 200;
constexpr std::uint64_t kBombTextBytes = std::uint64_t{32} << 20;
constexpr std::uint64_t kBombBytes = std::uint64_t{512} << 20;

constexpr std::string_view kUtf16Advice = "it is UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8";
constexpr auto kForeignOpenings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"\xFF\xFE", kUtf16Advice},
    {"\xFE\xFF", kUtf16Advice},
    {"PK\3\4", "it is a zip archive; unpack it first"},
    {"\3757zXZ", "it is compressed with xz; use: xzcat FILE | jvmpulse replay -"},
    {"\x28\xB5\x2F\xFD", "it is compressed with zstd; use: zstdcat FILE | jvmpulse replay -"},
    {"BZh", "it is compressed with bzip2; use: bzcat FILE | jvmpulse replay -"},
    {R"({"log":")", "it is a Docker json-file log; use: jq -j .log FILE | jvmpulse replay -"},
});

// The NUL tells the mark from a word in a text.
bool is_tar(std::string_view beginning) {
  constexpr std::size_t kMarkOffset = 257;
  const std::string_view mark = beginning.substr(std::min(kMarkOffset, beginning.size()), 8);
  return mark.starts_with("ustar") && mark.find('\0') != std::string_view::npos;
}

std::optional<std::string_view> why_unreadable(std::string_view beginning) {
  for (const auto& [opening, why] : kForeignOpenings) {
    if (beginning.starts_with(opening)) return why;
  }
  if (is_tar(beginning)) return "it is a tar archive; unpack it first";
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
