#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "exporter/views/top/top_view.h"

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
  using ViewOf = std::function<TopView(const TopQuery&)>;

  // With a TARGET, it opens on the worst that fits it.
  explicit TopScreen(std::string target)
      : chosen_(std::move(target)), is_open_(!chosen_.empty()), is_as_typed_(is_open_) {}

  // What to show after `key`.
  Frame next_frame(const ViewOf& view_of, Key key, ScreenSize size);
  const std::string& chosen() const { return chosen_; }

 private:
  std::vector<ScreenLine> details_in(const TopView& view);

  std::string chosen_;  // empty until the user chooses: the first row, whichever that is
  bool is_open_;
  bool is_as_typed_;  // `chosen_` has not yet been found, and need not be a name
  std::ptrdiff_t first_line_ = 0;
};

}  // namespace jvmpulse
