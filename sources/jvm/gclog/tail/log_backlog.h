#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "sources/jvm/gclog/locate/located_log.h"
#include "sources/jvm/gclog/tail/bookmarks.h"

namespace jvmpulse {

// The files of a log with which to begin, oldest first.
struct LogBacklog {
  // Those of `members` that this JVM wrote and that are unread, but only the newest `most_bytes` and no file
  // that overlaps a log which was followed until `former_ended`. The last file always stays.
  static LogBacklog of(const LocatedLog& log, const std::vector<LogMember>& members,
                       const Bookmarks& bookmarks, std::optional<FileTime> former_ended,
                       std::uint64_t most_bytes);

  std::deque<LogMember> files;
  std::uint64_t skipped_bytes = 0;
};

std::uint64_t total_size(const std::deque<LogMember>& members);

// Whether a file was begun before another log ended, and so may hold the same pauses.
bool overlaps_former_log(const std::string& path, std::optional<FileTime> former_ended);

// People date the copies that they make, as logrotate does its own.
bool may_be_backup(const LocatedLog& log, const LogMember& member);

}  // namespace jvmpulse
