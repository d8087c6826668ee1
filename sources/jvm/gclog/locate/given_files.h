#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sources/jvm/gclog/gc_log_batch.h"
#include "sources/jvm/gclog/tail/log_files.h"

namespace jvmpulse {

// One log that a --gc-log pattern matches, with all its rotated files.
struct GivenLog {
  // Tells it from every other log.
  std::string key() const { return files.folder + files.names.prefix + '\n' + files.names.suffix; }
  bool is_trace() const { return format == GcLogFormat::kOpenJ9Tgc; }
  bool includes(const FileId& id) const {
    return std::any_of(members.begin(), members.end(),
                       [&](const LogMember& member) { return member.id == id; });
  }

  LogFiles files;
  GcLogFormat format = GcLogFormat::kUnknown;
  // Its name without pid, date, numbering or extension, which stays the same when its JVM restarts.
  std::string stem;
  std::vector<LogMember> members;
  FileTime modified = FileTime::min();
};

// Expands one --gc-log pattern, time after time. A pattern is a path, a glob, or the JVM's own option with
// its % tokens.
class GivenFiles {
 public:
  static constexpr std::size_t kMaxMatches = 4096;

  explicit GivenFiles(const std::string& pattern);

  // The logs that may still be written. A log is over once another of its stem has begun, as after a restart
  // under %p or %t, unless it was written since. Compressed files and other text are left out.
  Result<std::vector<GivenLog>> find();
  // The name for a target, while nothing matches.
  std::string stem() const;

 private:
  Result<std::vector<std::string>> expand() const;
  GcLogFormat format_of(const std::string& path, std::uint64_t size);
  void add_file(const std::string& path, const std::string& live, std::vector<GivenLog>& logs);
  std::string folders_matched(const std::string& path) const;
  void drop_superseded(std::vector<GivenLog>& logs);
  Problem explain_no_log(const std::vector<std::string>& paths) const;

  struct Sniffed {
    GcLogFormat format = GcLogFormat::kUnknown;
    std::uint64_t size = 0;
  };

  std::string pattern_;
  bool is_literal_;
  std::shared_ptr<const Directory> root_;
  std::map<std::string, Sniffed> formats_;  // by path
  std::map<std::string, FileTime> begun_;   // by key
};

}  // namespace jvmpulse
