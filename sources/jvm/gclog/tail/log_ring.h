#pragma once

#include <deque>
#include <vector>

#include "sources/jvm/gclog/tail/bookmarks.h"

namespace jvmpulse {

// Several OpenJ9 JVMs may write to one ring, at once or in turn. One JVM's files are a chain: it closes a
// file, and then opens the next number.

// The chain that ends in `last`, oldest first.
std::deque<LogMember> ring_chain_to(const LogMember& last, const std::vector<LogMember>& members,
                                    const LogFiles& files, const Bookmarks& bookmarks);

// The unread chain after the closed file `number`.
std::deque<LogMember> ring_chain_after(int number, const std::vector<LogMember>& members,
                                       const LogFiles& files, const Bookmarks& bookmarks);

}  // namespace jvmpulse
