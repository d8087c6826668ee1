#include "sources/jvm/gclog/tail/log_backlog.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "sources/jvm/gclog/tail/log_ring.h"

namespace jvmpulse {
namespace {

bool is_displaced(const LocatedLog& log, const LogMember& open) {
  return log.place == LogPlace::kOwnFile && open.name != log.files.names.live &&
         !open.name.ends_with(kCurrentSuffix);
}

std::deque<LogMember> unread_files_of(const LocatedLog& log, const std::vector<LogMember>& members,
                                      const Bookmarks& bookmarks) {
  if (members.empty()) return {};
  const auto is_open = [&](const LogMember& one) { return one.id == log.open_file; };
  if (log.is_own_ring()) {
    const auto open = std::find_if(members.begin(), members.end(), is_open);
    return ring_chain_to(open == members.end() ? members.back() : *open, members, log.files, bookmarks);
  }
  std::deque<LogMember> files;
  // What was written after the open file was begun is another process's, which has taken its name.
  if (const auto open = std::ranges::find_if(members, is_open);
      open != members.end() && is_displaced(log, *open)) {
    const auto begun = created_at(log.files.root->path_of(log.files.folder + open->name));
    std::copy_if(members.begin(), open, std::back_inserter(files), [&](const LogMember& one) {
      return one.modified <= begun && bookmarks.is_unread(one) && !may_be_backup(log, one);
    });
    files.push_back(*open);
    return files;
  }
  std::copy_if(members.begin(), members.end(), std::back_inserter(files), [&](const LogMember& one) {
    return one.id == members.back().id || is_open(one) ||
           (bookmarks.is_unread(one) && !may_be_backup(log, one));
  });
  return files;
}

}  // namespace

LogBacklog LogBacklog::of(const LocatedLog& log, const std::vector<LogMember>& members,
                          const Bookmarks& bookmarks, std::optional<FileTime> former_ended,
                          std::uint64_t most_bytes) {
  LogBacklog backlog{unread_files_of(log, members, bookmarks)};
  for (std::uint64_t later = total_size(backlog.files); backlog.files.size() > 1; backlog.files.pop_front()) {
    const LogMember& oldest = backlog.files.front();
    later -= oldest.size;
    if (overlaps_former_log(log.files.root->path_of(log.files.folder + oldest.name), former_ended)) continue;
    if (later < most_bytes) break;
    backlog.skipped_bytes += oldest.size;
  }
  return backlog;
}

std::uint64_t total_size(const std::deque<LogMember>& members) {
  return std::accumulate(members.begin(), members.end(), std::uint64_t{0},
                         [](std::uint64_t sum, const LogMember& member) { return sum + member.size; });
}

bool overlaps_former_log(const std::string& path, std::optional<FileTime> former_ended) {
  return former_ended && created_at(path).value_or(FileTime::min()) < *former_ended;
}

bool may_be_backup(const LocatedLog& log, const LogMember& member) {
  return log.place != LogPlace::kContainerLog && !member.number && member.name != log.files.names.live;
}

}  // namespace jvmpulse
