#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

struct gzFile_s;

namespace jvmpulse {

inline constexpr std::string_view kStandardInputPath = "-";

// What messages call the input at `path`.
inline std::string name_of_input(const std::string& path) {
  return path == kStandardInputPath ? "standard input" : path;
}

// A finished log, plain or gzip, read once from start to end.
class LogInput {
 public:
  static Result<LogInput> open(const std::string& path);

  // The part of `buffer` that was filled; empty at the end. A gzip file that is cut off just ends early.
  // Binary data, such as an archive, is refused, and so is a gzip bomb.
  Result<std::string_view> read(std::span<char> buffer);
  bool was_cut_off() const;
  // How far into the file, as stored, reading has come; 0 for a pipe.
  std::uint64_t position() const;

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  LogInput(gzFile_s* file, std::string name) : file_(file), name_(std::move(name)) {}

  std::optional<Problem> vet(std::string_view bytes);

  std::unique_ptr<gzFile_s, Closer> file_;
  std::string name_;
  std::uint64_t expanded_bytes_ = 0;
  std::uint64_t text_bytes_ = 0;  // those outside holes
};

}  // namespace jvmpulse
