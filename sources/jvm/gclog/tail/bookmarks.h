#pragma once

#include <cstddef>
#include <vector>

#include "sources/jvm/gclog/tail/log_files.h"
#include "sources/jvm/gclog/tail/log_tail.h"

namespace jvmpulse {

// The files of a log that have been left behind, so that none is read twice, under whatever name it turns up.
class Bookmarks {
 public:
  // A file that was last written by `floor` counts as read.
  explicit Bookmarks(FileTime floor) : floor_(floor) {}

  void add(const LogMember& member, ReadPosition position = {});
  bool is_unread(const LogMember& member) const;
  // Where the file was left; its start if it is new. Inode numbers are reused: check the position's ending.
  ReadPosition position_in(const LogMember& member) const;
  // Folds the oldest into the floor.
  void keep_newest(std::size_t count);

 private:
  struct Bookmark {
    FileId id;
    std::uint64_t size = 0;
    FileTime modified;
    ReadPosition position;
  };

  const Bookmark* find(const FileId& id) const;

  FileTime floor_;
  std::vector<Bookmark> bookmarks_;  // in the order of leaving
};

}  // namespace jvmpulse
