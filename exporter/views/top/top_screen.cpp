#include "exporter/views/top/top_screen.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"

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

std::vector<ScreenLine> TopScreen::details_in(const TopView& view) {
  if (view.target != chosen_ && std::ranges::count(view.details, chosen_, &TopView::Details::name) == 0)
    return {{"Reading..."}};
  if (is_as_typed_ && !view.details.empty()) {
    chosen_ = view.details.front().name;
    is_as_typed_ = false;
  }
  const auto details = std::ranges::find(view.details, chosen_, &TopView::Details::name);
  if (details == view.details.end()) return {{"No JVM named " + printable(chosen_) + " is running."}};
  return details->lines;
}

Frame TopScreen::next_frame(const ViewOf& view_of, Key key, ScreenSize size) {
  const std::ptrdiff_t room = body_height(size);
  const std::ptrdiff_t moved = lines_moved_by(key, room - 1);
  if (key == Key::kBack) is_open_ = is_as_typed_ = false;
  TopView view = view_of({is_open_ ? chosen_ : "", size.width});
  if (!view.trouble.empty()) {
    return cut_to(room, {.header = view.header,
                         .body = wrapped({{view.trouble, Tone::kAlarm}}, size.width),
                         .footer = "q quit"});
  }
  if (key == Key::kBack || (key == Key::kOpen && !view.names.empty())) first_line_ = 0;
  const auto chosen = std::ranges::find(view.names, chosen_);
  std::ptrdiff_t row = chosen == view.names.end() ? 0 : chosen - view.names.begin();
  if (!is_open_ && !view.names.empty()) {
    row = std::clamp<std::ptrdiff_t>(row + moved, 0, std::ssize(view.names) - 1);
    if (key != Key::kNone) chosen_ = view.names.at(static_cast<std::size_t>(row));
    is_open_ = key == Key::kOpen;
    if (is_open_) view = view_of({chosen_, size.width});
  }

  Frame frame{.header = view.header};
  if (is_open_) {
    frame.body = details_in(view);
    frame.footer = "Up/Down scroll   s stacks   Left back   q quit";
    first_line_ = std::max<std::ptrdiff_t>(0, std::min(first_line_ + moved, std::ssize(frame.body) - room));
    frame.body.erase(frame.body.begin(), frame.body.begin() + first_line_);
  } else {
    frame.body = std::move(view.fleet);
    frame.footer = "Up/Down choose   Enter open   s stacks   q quit";
    first_line_ = std::clamp(first_line_, row - (room - 2), row);
    frame.body.erase(frame.body.begin() + 1, frame.body.begin() + 1 + first_line_);
    if (!view.names.empty()) frame.chosen_line = row - first_line_ + 1;
  }
  return cut_to(room, std::move(frame));
}

}  // namespace jvmpulse
