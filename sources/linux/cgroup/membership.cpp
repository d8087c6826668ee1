#include "sources/linux/cgroup/membership.h"

#include <utility>

namespace jvmpulse {

Result<bool> CgroupMembership::needs_locating(const Process& process, PolledFiles& files,
                                              std::chrono::nanoseconds now) {
  auto text = files.read(process.directory, "cgroup");
  if (text.failed_with(Reason::kNotFound)) text = std::string();
  if (!text) return text.problem();
  if (*text == text_ && (!locate_at_ || now < *locate_at_)) return false;
  text_ = std::move(*text);
  locate_at_.reset();
  files.forget();
  return true;
}

void CgroupMembership::note_failure(std::chrono::nanoseconds now) {
  constexpr std::chrono::seconds kRetryAfter{10};
  if (!locate_at_) locate_at_ = now + kRetryAfter;
}

}  // namespace jvmpulse
