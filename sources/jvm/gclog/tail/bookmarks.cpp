#include "sources/jvm/gclog/tail/bookmarks.h"

#include <algorithm>

namespace jvmpulse {

void Bookmarks::add(const LogMember& member, ReadPosition position) {
  std::erase_if(bookmarks_, [&](const Bookmark& bookmark) { return bookmark.id == member.id; });
  bookmarks_.push_back({member.id, member.size, member.modified, std::move(position)});
}

bool Bookmarks::is_unread(const LogMember& member) const {
  if (member.size == 0 || member.modified <= floor_) return false;
  const Bookmark* bookmark = find(member.id);
  return !bookmark || bookmark->modified != member.modified || bookmark->size != member.size;
}

ReadPosition Bookmarks::position_in(const LogMember& member) const {
  const Bookmark* bookmark = find(member.id);
  return bookmark ? bookmark->position : ReadPosition{};
}

void Bookmarks::keep_newest(std::size_t count) {
  if (bookmarks_.size() <= count) return;
  const auto kept = bookmarks_.end() - static_cast<std::ptrdiff_t>(count);
  std::for_each(bookmarks_.begin(), kept,
                [&](const Bookmark& old) { floor_ = std::max(floor_, old.modified); });
  bookmarks_.erase(bookmarks_.begin(), kept);
}

const Bookmarks::Bookmark* Bookmarks::find(const FileId& id) const {
  const auto found = std::find_if(bookmarks_.begin(), bookmarks_.end(),
                                  [&](const Bookmark& bookmark) { return bookmark.id == id; });
  return found == bookmarks_.end() ? nullptr : &*found;
}

}  // namespace jvmpulse
