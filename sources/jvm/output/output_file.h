#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "sources/jvm/gclog/lines/error_lines.h"
#include "sources/jvm/gclog/lines/line_splitter.h"
#include "sources/jvm/gclog/lines/line_unwrapper.h"
#include "sources/jvm/gclog/locate/located_log.h"
#include "sources/jvm/gclog/tail/log_tail.h"
#include "sources/jvm/output/output_reading.h"

namespace jvmpulse {

// A file in which a JVM's output ends up, searched for errors as it grows.
class OutputFile {
 public:
  static constexpr std::uint64_t kBacklogBytes = std::uint64_t{1} << 20;
  // Of more than this between two readings, only the end is read.
  static constexpr std::uint64_t kBytesPerReading = std::uint64_t{8} << 20;

  // Adds the errors near its end to the backlog of `reading`.
  static Result<OutputFile> open(const LocatedLog& log, OutputReading& reading);

  // Adds the errors that were printed since the last call.
  void read(OutputReading& reading);

  // Goes on with the file that a rotation has put in its place, if there is one.
  void follow_rotation();

  const FileId& id() const { return id_; }
  std::string path() const { return log_.files.root->path_of(log_.files.folder + log_.files.names.live); }

 private:
  OutputFile(LocatedLog log, File file, const FileId& id)
      : log_(std::move(log)), tail_(std::move(file), {}), id_(id) {}

  void read_backlog(const struct stat& status, OutputReading& reading);
  void scan(std::uint64_t most_bytes, std::vector<OutOfMemory>& errors);
  void read_line(std::string_view file_line, std::vector<OutOfMemory>& errors);

  LocatedLog log_;
  LogTail tail_;
  FileId id_;
  LineSplitter splitter_;
  LineUnwrapper unwrapper_;
  ErrorLines errors_;
};

}  // namespace jvmpulse
