#include "exporter/views/top/top_screen.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "exporter/views/wording/fleet_view.h"

namespace jvmpulse {

std::ptrdiff_t body_height(ScreenSize size) {
  return std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(size.height) - 2, 2);
}

std::ptrdiff_t lines_moved_by(Key key, std::ptrdiff_t page) {
  if (key == Key::kUp || key == Key::kDown) return key == Key::kUp ? -1 : 1;
  return key == Key::kPageUp ? -page : key == Key::kPageDown ? page : 0;
}

Frame cut_to(std::ptrdiff_t height, Frame frame) {
  if (std::ssize(frame.body) > height) {
    frame.body.resize(static_cast<std::size_t>(height));
    frame.footer += "   (more below)";
  }
  return frame;
}

Frame TopScreen::next_frame(const Snapshot& snapshot, Key key, ScreenSize size) {
  const std::vector<ShownTarget> targets = shown_targets(snapshot);
  const std::ptrdiff_t room = body_height(size);
  const std::ptrdiff_t moved = lines_moved_by(key, room - 1);
  if (key == Key::kBack || (key == Key::kOpen && !targets.empty())) first_line_ = 0;
  if (key == Key::kBack) is_open_ = false;
  auto chosen = std::find_if(targets.begin(), targets.end(),
                             [&](const ShownTarget& target) { return target.identity->name == chosen_; });
  if (!is_open_ && !targets.empty()) {
    const std::ptrdiff_t row = chosen == targets.end() ? 0 : chosen - targets.begin();
    chosen = targets.begin() + std::clamp<std::ptrdiff_t>(row + moved, 0, std::ssize(targets) - 1);
    if (key != Key::kNone) chosen_ = chosen->identity->name;
    is_open_ = key == Key::kOpen;
  }

  Frame frame{.header = "jvmpulse " + machine_line(snapshot)};
  if (is_open_) {
    frame.body = chosen != targets.end()
                     ? target_lines(*chosen, size.width)
                     : std::vector<ScreenLine>{{"No JVM named " + printable(chosen_) + " is running."}};
    frame.footer = "Up/Down scroll   s stacks   Left back   q quit";
    first_line_ = std::max<std::ptrdiff_t>(0, std::min(first_line_ + moved, std::ssize(frame.body) - room));
    frame.body.erase(frame.body.begin(), frame.body.begin() + first_line_);
  } else {
    frame.body = fleet_lines(targets, size.width);
    frame.footer = "Up/Down choose   Enter open   s stacks   q quit";
    const std::ptrdiff_t row = chosen - targets.begin();
    first_line_ = std::clamp(first_line_, row - (room - 2), row);
    frame.body.erase(frame.body.begin() + 1, frame.body.begin() + 1 + first_line_);
    if (!targets.empty()) frame.chosen_line = row - first_line_ + 1;
  }
  return cut_to(room, std::move(frame));
}

}  // namespace jvmpulse
