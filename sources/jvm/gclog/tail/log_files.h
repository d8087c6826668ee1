#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/directory.h"
#include "sources/jvm/gclog/tail/log_names.h"
#include "sources/linux/proc/process_files.h"

namespace jvmpulse {

// One file of a log, as it was when listed.
struct LogMember {
  std::string name;
  std::optional<int> number;  // empty for the live name and for a dated one
  FileId id;
  std::uint64_t size = 0;
  FileTime modified;
};

// Where the files of one log lie.
struct LogFiles {
  // Its regular files in the order in which they were written.
  Result<std::vector<LogMember>> list() const;
  std::optional<LogMember> find(const std::string& name) const;
  // Fails if the name has passed to another file since it was listed.
  Result<File> open(const LogMember& member) const;
  // Whether OpenJ9 has finished with the file.
  bool is_closed(const LogMember& member) const;

  std::shared_ptr<const Directory> root;
  std::string folder;  // with its last slash
  LogNames names;
};

// Empty where the file system does not say.
std::optional<FileTime> created_at(const std::string& path);

// Whether the end of a file is the end of an OpenJ9 log.
bool has_closing_tag(std::string_view ending);

}  // namespace jvmpulse
