#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sources/jvm/gclog/locate/located_log.h"
#include "sources/jvm/gclog/locate/log_options.h"
#include "sources/jvm/gclog/locate/open_descriptor.h"

namespace jvmpulse {

// Finds the GC logs of a process unaided, time after time. In this order it takes: the open file that its
// options name, an open file that reads like a GC log, a file that its options name, and the file in which
// its output ends up if they send the log there. Its pipes are never read.
class OwnLogFinder {
 public:
  explicit OwnLogFinder(std::shared_ptr<const Process> process);

  // Where there is no log, the problem names the cause.
  TargetLogs find();
  // Whether it is seen not to have that file open. One system call, while the answer stays no.
  bool has_closed(const FileId& file);
  const LogOptions& options() const { return options_; }

 private:
  struct Look {
    std::shared_ptr<const Directory> root;
    std::vector<WrittenFile> written;  // other than its standard streams
  };

  TargetLogs find_files(const Look& look);
  Result<LocatedLog> find_open(const Look& look, const std::string& given, bool ring) const;
  Result<LocatedLog> find_by_name(const Look& look, const std::string& given, bool ring) const;
  void add_by_content(const Look& look, TargetLogs& logs);
  LogNames names_of(const std::string& path, const std::string& name, bool ring) const;
  LocatedLog held(const Look& look, const WrittenFile& file, LogNames names) const;

  std::shared_ptr<const Process> process_;
  LogOptions options_;
  std::vector<WrittenFile> other_files_;  // known not to be GC logs
  OpenDescriptor descriptor_;
};

// Whether a file called `name` is, or is rotated from, the one that an option of the process gives as
// `given`.
bool is_named_by_option(const Process& process, const std::string& given, const std::string& name);

}  // namespace jvmpulse
