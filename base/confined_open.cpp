#include "base/confined_open.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <vector>

#include "base/file.h"

namespace jvmpulse {
namespace {

// As the kernel allows.
constexpr int kMostLinksFollowed = 40;

// The kernel is never left to follow a link or "..": links are read as text, and ".." returns to a folder
// that is still held. So no rename or swap during the walk can lead outside.
int open_step_by_step(int root, std::string path, int flags) {
  std::vector<Descriptor> folders;
  std::array<char, PATH_MAX> link;
  for (int links = 0; links <= kMostLinksFollowed;) {
    const int parent = folders.empty() ? root : folders.back().number();
    path.erase(0, path.find_first_not_of('/'));
    if (path.empty()) return ::openat(parent, ".", flags);
    const std::string step = path.substr(0, path.find('/'));
    path.erase(0, step.size());
    if (step == ".." && !folders.empty()) folders.pop_back();
    if (step == ".." || step == ".") continue;

    const bool follows = !path.empty() || (flags & O_NOFOLLOW) == 0;
    if (const ssize_t length = follows ? ::readlinkat(parent, step.c_str(), link.data(), link.size()) : 0;
        length > 0) {
      if (link.front() == '/') folders.clear();
      path.insert(0, link.data(), static_cast<std::size_t>(length));
      ++links;
      continue;
    }
    if (path.empty()) return ::openat(parent, step.c_str(), flags | O_NOFOLLOW);
    folders.emplace_back(::openat(parent, step.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!folders.back()) return -1;
  }
  errno = ELOOP;
  return -1;
}

}  // namespace

int open_confined(int root, const std::string& path, int flags) {
  open_how how{.flags = static_cast<std::uint64_t>(flags),
               .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
  const auto number = static_cast<int>(::syscall(SYS_openat2, root, path.c_str(), &how, sizeof how));
  // Linux before 5.6 and seccomp filters refuse the call. It gives up on ".." when anything is renamed
  // meanwhile.
  const bool is_refused = number < 0 && (errno == ENOSYS || errno == EPERM || errno == EAGAIN);
  return is_refused ? open_step_by_step(root, path, flags) : number;
}

}  // namespace jvmpulse
