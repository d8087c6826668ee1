#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/file.h"

namespace jvmpulse {

// How far a file has been read.
struct ReadPosition {
  std::uint64_t offset = 0;
  // The bytes just before it. Neither size nor inode shows that a file was truncated and has grown back.
  std::string ending;
};

// Reads what is appended to one open file, whatever becomes of its name.
class LogTail {
 public:
  struct Step {
    std::string_view bytes;   // without the NULs of a hole, so it may be empty before the end
    std::size_t scanned = 0;  // 0 at the end
    bool truncated = false;   // what had been read is no longer there
  };

  LogTail(File file, ReadPosition position) : file_(std::move(file)), position_(std::move(position)) {}

  // One read, into a buffer that is far larger than an `ending`.
  Result<Step> read(std::span<char> buffer);
  // Whether the file still holds what was read before the position.
  bool is_intact() const;
  void move_to(std::uint64_t offset) { position_ = {offset, ""}; }
  // Passes over text that is there, so that a truncation is still noticed.
  void skip_to(std::uint64_t offset);

  const File& file() const { return file_; }
  const ReadPosition& position() const { return position_; }

 private:
  static constexpr std::size_t kEndingBytes = 256;

  File file_;
  ReadPosition position_;
};

}  // namespace jvmpulse
