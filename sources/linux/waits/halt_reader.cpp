#include "sources/linux/waits/halt_reader.h"

#include <utility>

#include "base/text.h"

namespace jvmpulse {

Halt HaltReader::read(char state, std::chrono::nanoseconds now) {
  if (state == 'T') return Halt::kSignal;
  if (state == 't') return Halt::kDebugger;
  // v1's freezer leaves its tasks in uninterruptible sleep, and v2's in an ordinary one.
  if (membership_check_.due(now) || state == 'D') locate();
  // Both files also tell of a frozen ancestor.
  if (state == 'D' && v1_) {
    const auto text = files_.read(v1_->mount, v1_->levels.front() + "freezer.state");
    if (text && text->starts_with("FR")) return Halt::kFreezer;  // FROZEN or FREEZING
  }
  if (v2_) {
    const auto events = files_.read(v2_->mount, v2_->levels.front() + "cgroup.events");
    if (events && find_keyed_line(*events, "frozen") == "1") return Halt::kFreezer;
    if (events.failed_with(Reason::kNotFound)) v2_ = events.problem();  // the root cannot be frozen
  }
  return Halt::kNone;
}

void HaltReader::locate() {
  auto membership = process_->directory.read_kernel_file("cgroup");
  if (!membership || *membership == membership_) return;
  membership_ = std::move(*membership);
  files_.forget();
  v1_ = locate_cgroup(*process_, membership_, "freezer");
  if (v1_ && v1_->v2) {
    v2_ = std::exchange(v1_, {});
  } else {
    v2_ = locate_cgroup(*process_, membership_, "unified");  // no v1 hierarchy has that name
  }
}

}  // namespace jvmpulse
