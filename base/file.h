#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace jvmpulse {

// What errno `error` on `path` means for a source.
Problem problem_from_errno(int error, std::string_view path);

// An owned file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

 private:
  int number_;
};

// A file open for reading. It is read by position and never mapped or locked, so its writer is undisturbed
// and may truncate it at any time.
class File {
 public:
  static constexpr std::size_t kDefaultLimit = std::size_t{4} << 20;

  File(Descriptor descriptor, std::string path)
      : descriptor_(std::move(descriptor)), path_(std::move(path)) {}

  // One read: the part of `buffer` that was filled, empty at the end of the file.
  Result<std::string_view> read_at(std::uint64_t offset, std::span<char> buffer) const;
  // The whole file, refused past `limit` bytes.
  Result<std::string> read_all(std::size_t limit = kDefaultLimit) const;
  // Where the data after a hole at `offset` begins; `offset` itself if there is no hole or no data after it.
  std::uint64_t next_data(std::uint64_t offset) const;
  Result<struct stat> status() const;
  // Whether it is of procfs or a cgroup, where each read gives the present.
  bool is_generated() const;
  const std::string& path() const { return path_; }

 private:
  Descriptor descriptor_;
  std::string path_;
};

}  // namespace jvmpulse
