#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "collectors/sources/result.h"

struct gzFile_s;

namespace jvmpulse {

inline constexpr std::string_view kStandardInputPath = "-";

// A finished log, plain or gzip, read once from start to end.
class LogInput {
 public:
  static Result<LogInput> open(const std::string& path);

  // The part of `buffer` that was filled; empty at the end. A gzip file that is cut off just ends early.
  Result<std::string_view> read(std::span<char> buffer);
  bool was_cut_off() const;
  // How far into the file, as stored, reading has come.
  std::uint64_t position() const;

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  LogInput(gzFile_s* file, std::string path) : file_(file), path_(std::move(path)) {}

  std::unique_ptr<gzFile_s, Closer> file_;
  std::string path_;
};

}  // namespace jvmpulse
