#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "exporter/views/top/screen_lines.h"

namespace jvmpulse {

enum class Key : std::uint8_t { kNone, kUp, kDown, kPageUp, kPageDown, kOpen, kBack, kStacks, kQuit };

struct ScreenSize {
  std::size_t width = 0;
  std::size_t height = 0;
};

// One screenful.
struct Frame {
  std::string header;
  std::vector<ScreenLine> body;
  std::optional<std::size_t> chosen_line;
  std::string footer;
};

// The lines between the header and the footer.
std::ptrdiff_t body_height(ScreenSize size);
// Negative for upwards.
std::ptrdiff_t lines_moved_by(Key key, std::ptrdiff_t page);
// Its footer then says that there is more.
Frame cut_to(std::ptrdiff_t height, Frame frame);

// Where the user of `top` is: in the table, with one target chosen, or in that target's details. The choice
// is a name, so it stays with its target when the order changes.
class TopScreen {
 public:
  // With a name, it opens on that target.
  explicit TopScreen(std::string name) : chosen_(std::move(name)), is_open_(!chosen_.empty()) {}

  // What to show after `key`.
  Frame next_frame(const Snapshot& snapshot, Key key, ScreenSize size);
  const std::string& chosen() const { return chosen_; }

 private:
  std::string chosen_;  // empty until the user chooses: the first row, whichever that is
  bool is_open_;
  std::ptrdiff_t first_line_ = 0;
};

}  // namespace jvmpulse
