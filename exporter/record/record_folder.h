#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "base/file.h"

namespace jvmpulse {

// The files of a record, held for one writer. Its functions throw RecordError.
class RecordFolder {
 public:
  // Makes the folder if need be, and takes its lock.
  explicit RecordFolder(const std::string& path);

  const std::string& file() const { return file_; }
  bool has_file() const;
  // Makes the file if need be, and leaves it to its owner alone.
  void claim_file();
  // Whether it was deleted or replaced since.
  bool has_lost_file() const;

  // Keeps at most `most_bytes` of it, in place of any earlier one. Returns its new path.
  std::string set_file_aside(std::int64_t most_bytes) const;
  // If that was before `time`, in seconds since the Unix epoch. Returns whether there was one.
  bool remove_file_set_aside(double time) const;

  std::int64_t log_bytes() const;
  std::int64_t bytes_set_aside() const;
  std::int64_t bytes() const;

 private:
  std::string file_;
  Descriptor lock_;
  ino_t inode_ = 0;
};

// Whether a server holds the lock of the record in `file`.
bool is_record_being_written(const std::string& file);

}  // namespace jvmpulse
