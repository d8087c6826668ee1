#include "sources/jvm/gclog/tail/log_ring.h"

#include <algorithm>

namespace jvmpulse {
namespace {

// Once around the ring, from the file after `number` to the one before it.
std::vector<LogMember> around_ring(std::optional<int> number, std::vector<LogMember> members) {
  std::erase_if(members, [&](const LogMember& member) { return member.number == number; });
  std::sort(members.begin(), members.end(), [&](const LogMember& one, const LogMember& other) {
    return std::pair(one.number < number, one.number) < std::pair(other.number < number, other.number);
  });
  return members;
}

}  // namespace

std::deque<LogMember> ring_chain_to(const LogMember& last, const std::vector<LogMember>& members,
                                    const LogFiles& files, const Bookmarks& bookmarks) {
  std::vector<LogMember> ring = around_ring(last.number, members);
  ring.push_back(last);
  const auto leads_to = [&](const LogMember& earlier, const LogMember& later) {
    return bookmarks.is_unread(earlier) && earlier.modified <= later.modified && files.is_closed(earlier);
  };
  auto first = ring.end() - 1;
  while (first != ring.begin() && leads_to(*(first - 1), *first)) --first;
  return {first, ring.end()};
}

std::deque<LogMember> ring_chain_after(int number, const std::vector<LogMember>& members,
                                       const LogFiles& files, const Bookmarks& bookmarks) {
  std::deque<LogMember> chain;
  for (const LogMember& member : around_ring(number, members)) {
    if (!bookmarks.is_unread(member) || (!chain.empty() && !files.is_closed(chain.back()))) break;
    chain.push_back(member);
  }
  return chain;
}

}  // namespace jvmpulse
