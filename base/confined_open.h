#pragma once

#include <string>

namespace jvmpulse {

// As openat, but `root` acts as "/": absolute paths, links and ".." all stay inside it.
int open_confined(int root, const std::string& path, int flags);

}  // namespace jvmpulse
